#!/usr/bin/env bash
# A throwaway database server, from the programs on this machine.
#
#   test-server.sh find KIND   prints the server program, or says what is lacking and exits 1
#   test-server.sh run KIND    starts it on a free loopback port and prints its JDBC URL; stops it
#                              and removes its data when standard input closes. The lines "down" and
#                              "up" there shut it down and start it again, and are echoed when done
#   test-server.sh run KIND log  likewise, with logical decoding or the row binlog turned on
#   test-server.sh tools       prints the folder that is searched first: TOOLS/KIND holds a conda
#                              environment, and TOOLS/debian unpacked Debian packages
#
# KIND is postgres, old-postgres (before 14), mysql or mariadb. Waiting on standard input ties the
# server's life to its owner's, even when the owner is killed outright. find also knows minio, kdc,
# and pyiceberg, for which it gives a Python.
set -euo pipefail

if [ "$(id -u)" = 0 ]; then
  # The servers refuse to run as root, and nobody else can read root's home.
  tools=${LADLE_TEST_TOOLS:-/var/cache/ladle-test}
  unprivileged=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
else
  tools=${LADLE_TEST_TOOLS:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/ladle-test}
  unprivileged=(env)
fi
kind=${2:-}
wal_level=replica binlog=(--skip-log-bin)
if [ "${3:-}" = log ]; then
  wal_level=logical binlog=(--log-bin=binlog --server-id=1 --binlog-format=ROW --sync-binlog=0)
fi
for libraries in "$tools"/debian/{usr/,}lib/*-linux-gnu*; do
  if [ -d "$libraries" ] && [[ $kind == postgres || $kind == mariadb ]]; then
    export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  fi
done

fail() {
  echo "$*" >&2
  exit 1
}

# Prints the first of the given programs whose --version matches the pattern.
first_matching() {
  local pattern=$1 program
  shift
  for program in "$@"; do
    if [ -x "$program" ] && [[ $("$program" --version 2>/dev/null) =~ $pattern ]]; then
      echo "$program"
      return
    fi
  done
  return 1
}

find_server() {
  local postgres=("$tools/$kind/bin/postgres" {"$tools/debian",}/usr/lib/postgresql/*/bin/postgres
    /usr/pgsql-*/bin/postgres "$(command -v postgres || true)")
  case $kind in
    postgres)
      first_matching '\(PostgreSQL\) (1[4-9]|[2-9][0-9])' "${postgres[@]}" ||
        fail "PostgreSQL 14 or later is not installed (Debian's package: postgresql)."
      ;;
    old-postgres)
      first_matching '\(PostgreSQL\) 1[0-3]' "${postgres[@]}" ||
        fail "PostgreSQL 10 to 13 is not installed (with micromamba: postgresql<14 of conda-forge)."
      ;;
    mysql)
      first_matching 'Ver [0-9.]+(-[0-9][^ ]*)? for .*\((MySQL|conda|Source|Homebrew|\(Ubuntu)' \
        "$tools/mysql/bin/mysqld" "$(command -v mysqld || true)" /usr/sbin/mysqld ||
        fail "MySQL is not installed (with micromamba: mysql-server of conda-forge)."
      ;;
    mariadb)
      first_matching MariaDB \
        "$tools/debian/usr/sbin/mariadbd" "$(command -v mariadbd || true)" /usr/sbin/mariadbd ||
        fail "MariaDB is not installed (Debian's package: mariadb-server)."
      ;;
    pyiceberg)
      local python
      for python in "$tools/pyiceberg/bin/python" python3; do
        "$python" -c 'import pyiceberg, pyarrow' 2> /dev/null && command -v "$python" && return
      done
      fail "PyIceberg is not installed (with micromamba: pyiceberg and pyarrow of conda-forge)."
      ;;
    minio)
      first_matching 'RELEASE\.20(2[5-9]|[3-9])' "$tools/minio/bin/minio" "$(command -v minio || true)" ||
        fail "MinIO of 2025 or later is not installed (with micromamba: minio-server of conda-forge)."
      ;;
    kdc)
      for program in "$tools"/{kdc,debian/usr}/sbin/krb5kdc /usr/sbin/krb5kdc; do
        if [ -x "$program" ] && [ -x "${program%/*}/kadmin.local" ]; then
          echo "$program"
          return
        fi
      done
      fail "MIT Kerberos is not installed (Debian's krb5-kdc, krb5-admin-server and krb5-user)."
      ;;
    *) fail "Unknown server '$kind': use postgres, old-postgres, mysql or mariadb." ;;
  esac
}

initialise() {
  case $kind in
    *postgres)
      # SCRAM would cost a test's JVM more than all else in a login. Accounts made later still use it.
      echo "$password" > "$home/password"
      "${unprivileged[@]}" "${server%/*}/initdb" --pgdata="$home/data" --no-sync --encoding=UTF8 \
        --locale=C.UTF-8 --auth=md5 --username=ladle --pwfile="$home/password"
      ;;
    mysql)
      "${unprivileged[@]}" "$server" --no-defaults --datadir="$home/data" --initialize-insecure
      ;;
    mariadb)
      "${unprivileged[@]}" "${server%/*/*}/bin/mariadb-install-db" --no-defaults \
        --basedir="${server%/*/*}" --datadir="$home/data" --skip-test-db --skip-name-resolve
      ;;
  esac
}

# Starts the server in the background, and sets pid, url and the log line that says it is ready.
# Durability is off. Settings that change how SQL behaves keep their defaults.
launch() {
  local port=$1 credentials="user=ladle&password=$password"
  if [[ $kind == *postgres ]]; then
    url="jdbc:postgresql://127.0.0.1:$port/postgres?$credentials"
    ready='ready to accept connections'
    "${unprivileged[@]}" "$server" -D "$home/data" -h 127.0.0.1 -p "$port" -k '' -N 300 \
      -c fsync=off -c synchronous_commit=off -c full_page_writes=off -c lc_messages=C \
      -c password_encryption=scram-sha-256 -c wal_level="$wal_level" &
  else
    url="jdbc:$kind://127.0.0.1:$port/mysql?$credentials"
    ready="ready for connections.*port: $port"
    printf '%s\n' "CREATE USER IF NOT EXISTS ladle@'%' IDENTIFIED BY '$password';" \
      "GRANT ALL ON *.* TO ladle@'%' WITH GRANT OPTION;" > "$home/init.sql"
    "${unprivileged[@]}" "$server" --no-defaults --datadir="$home/data" \
      --bind-address=127.0.0.1 --port="$port" --socket="$home/socket" --pid-file="$home/pid" \
      --init-file="$home/init.sql" --loose-mysqlx=OFF --skip-name-resolve "${binlog[@]}" \
      --basedir="${server%/*/*}" \
      --max-connections=300 --innodb-flush-log-at-trx-commit=0 --skip-innodb-doublewrite &
  fi
  pid=$!
}

# Succeeds once the server is ready; fails if it ends first, as when its port is taken.
await_ready() {
  while kill -0 "$pid" 2>/dev/null; do
    [[ $(< "$home/log") =~ $ready ]] && return
    [ "$SECONDS" -lt 300 ] || fail "$kind did not start in 5 minutes: $(tail -n 20 "$home/log")"
    sleep 0.1
  done
  return 1
}

stop() {
  if [ -n "$pid" ]; then
    # The data is about to go, so neither waits for a checkpoint.
    if [[ $kind == *postgres ]]; then kill -QUIT "$pid"; else kill -KILL "$pid"; fi 2>/dev/null || true
    wait "$pid" 2>/dev/null || true
  fi
  rm -rf "$home"
}

obey() {
  local command
  while read -r command; do
    case $command in
      down)
        # Neither waits for its clients to leave.
        if [[ $kind == *postgres ]]; then kill -INT "$pid"; else kill -TERM "$pid"; fi
        wait "$pid" || true
        pid=
        ;;
      crash)
        if [[ $kind == *postgres ]]; then kill -QUIT "$pid"; else kill -KILL "$pid"; fi
        wait "$pid" 2>/dev/null || true
        pid=
        ;;
      up)
        : > log
        SECONDS=0
        launch "$1" > log 2>&1 < /dev/null
        await_ready || fail "$kind did not start again: $(tail -n 20 log)"
        ;;
    esac
    echo "$command"
  done
}

run() {
  server=$(find_server)
  home=$(mktemp -d "${TMPDIR:-/tmp}/ladle-$kind.XXXXXX")
  pid=
  trap stop EXIT
  trap 'exit 1' INT TERM HUP PIPE
  umask 022
  [ "$(id -u)" != 0 ] || chown nobody "$home"
  cd "$home"
  export TMPDIR=$home
  password=pw$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
  initialise > log 2>&1 < /dev/null || fail "$kind could not make its data folder: $(tail -n 20 log)"
  for _ in 1 2 3 4 5; do
    # Below the range that the kernel hands out to clients.
    port=$((20000 + RANDOM % 12000))
    launch "$port" > log 2>&1 < /dev/null
    if await_ready; then
      echo "$url"
      obey "$port"
      return
    fi
    pid=
  done
  fail "$kind did not start: $(tail -n 20 log)"
}

case ${1:-} in
  find) find_server ;;
  run) run ;;
  tools) echo "$tools" ;;
  *) fail "Usage: test-server.sh find KIND | run KIND [log] | tools" ;;
esac
