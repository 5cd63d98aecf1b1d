package io.ladle.internal.jdbc;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.Context;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.ServerSession;
import io.ladle.api.dialect.Wire;
import io.ladle.api.option.Options;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job's database: it opens connections, and words their errors for the user. */
public final class JdbcDatabase {
  private static final String CONNECTING = "cannot connect to the database";
  private static final int SHORTEST_LOGIN_SECONDS = 5;

  /** Group 1 is what follows any account, and comes before the database's name. */
  private static final Pattern HOSTS =
      Pattern.compile(
          "(?:.*@(?://)?|[^@/]*//)((?:(?:[\\w.-]++|\\[[\\w:.]+])(?::\\d+)?,?)++)(?:/[^@]*|(?<=\\d):\\w+)?");

  private final Dialect dialect;
  private final Options options;
  private final Logins logins;
  private volatile @Nullable String stall;

  JdbcDatabase(Dialect dialect, Options options, Logins logins) {
    this.logins = logins;
    this.dialect = dialect;
    this.options = options;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** The server's product, version and address, for a report. */
  public String server(Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    return about.getDatabaseProductName()
        + " "
        + about.getDatabaseProductVersion()
        + hosts().map(hosts -> " at " + hosts).orElse("");
  }

  /** Who logs in where, for a prompt. */
  String account() {
    Matcher inUrl = Pattern.compile("[?&;]user=([^&;]+)").matcher(options.get(ConnectionKeys.URL));
    Optional<String> user =
        inUrl.find() ? Optional.of(inUrl.group(1)) : options.find(ConnectionKeys.USER);
    return user.map(name -> name + " at ").orElse("") + hosts().orElse(dialect.name());
  }

  private Optional<String> hosts() {
    Matcher hosts = HOSTS.matcher(options.get(ConnectionKeys.URL).replaceFirst("(?s)[?;].*", ""));
    return hosts.matches() ? Optional.of(hosts.group(1)) : Optional.empty();
  }

  /** Tries a login. Any other failure is left for the job to meet and report. */
  boolean refusesLogin() {
    try {
      connect().close();
      return false;
    } catch (IOException | SQLException | LadleException failed) {
      return failed.getCause() instanceof SQLException error
          && dialect.connector().isRefusedLogin(error);
    }
  }

  /** Opens a session in auto-commit mode, which is cancelled if the job is stopped. */
  public JdbcSession open(Context context) throws IOException {
    CompletableFuture<StallWatch> login = new CompletableFuture<>();
    Closeable watch = context.onCancel(() -> login.cancel(false));
    try (watch) {
      return new JdbcSession(dialect.connector(), await(login), context);
    }
  }

  /** Opens a bare connection in auto-commit mode, for work that must outlast a stop. */
  public Connection connect() throws IOException {
    return await(new CompletableFuture<>()).connection();
  }

  /**
   * The exception to throw for a database's error, if another attempt may succeed.
   *
   * @param what what could not be done, as in "cannot read orders"
   * @throws LadleException in its place, if another attempt would fail too
   */
  public IOException failure(String what, SQLException error) {
    String stalled = stall;
    if (stalled != null) {
      // Drivers word the loss of their socket in many ways, and not all as a fault that may pass.
      stall = null;
      return new TransientException(what + ": " + stalled, error);
    }
    String message =
        what
            + ": "
            + describe(error)
            + dialect.connector().advice(error).map(advice -> "\n" + advice).orElse("");
    if (dialect.connector().isTransient(error)) {
      return logins.hasAnswered() || isServersOwn(error)
          ? new TransientException(message, error)
          : new IOException(message, error);
    }
    throw new LadleException(
        message,
        dialect.connector().passesWithRun(error) ? new TransientException(what, error) : error);
  }

  /** Whether a server turned a login away, as when it is full, and was not just never reached. */
  private static boolean isServersOwn(SQLException error) {
    return Throwables.getCausalChain(error).stream().noneMatch(IOException.class::isInstance)
        && (error.getErrorCode() > 0 || !String.valueOf(error.getSQLState()).startsWith("08"));
  }

  /** The driver's words, and those of the root cause, which may be all that names the fault. */
  private static String describe(SQLException error) {
    String all = Objects.requireNonNullElse(error.getMessage(), error.toString());
    // After a blank line, drivers put stack traces and statistics.
    String text = all.strip().split("\\R\\R", 2)[0].strip();
    Throwable root = Throwables.getRootCause(error);
    String cause = root.getMessage();
    return cause == null || text.contains(cause.strip())
        ? text
        : text + " (" + root.getClass().getSimpleName() + ": " + cause.strip() + ")";
  }

  /** The URL, without the parts that may hold an account or settings. */
  public String address() {
    return options
        .get(ConnectionKeys.URL)
        .replaceFirst("(?s)[?;].*", "")
        .replaceFirst("(?s).*@", "");
  }

  public Duration stallTimeout() {
    return Duration.ofSeconds(options.get(ConnectionKeys.STALL_TIMEOUT));
  }

  /** Notes that a connection is given up for dead, and words the reason. */
  String noteStall() {
    String reason =
        "the connection stalled: no byte passed and the server showed no work on it, for as long as \"stallTimeout\" allows (%d s); check the network, and any proxy on the way"
            .formatted(stallTimeout().toSeconds());
    stall = reason;
    return reason;
  }

  /** Starts a thread that calls the driver, and so must never keep the JVM alive. */
  void start(String name, Thread thread) {
    thread.setName(name);
    thread.setDaemon(true);
    thread.start();
  }

  /** A question about other connections. */
  @FunctionalInterface
  interface Question {
    boolean ask(Connection other) throws SQLException;
  }

  /**
   * Asks on a brief connection of its own, of which a job has one at a time.
   *
   * @throws IOException if there is no answer in time
   */
  boolean aside(Duration patience, Question question) throws IOException, SQLException {
    long started = System.nanoTime();
    if (!Uninterruptibles.tryAcquireUninterruptibly(logins.spare(), patience)) {
      throw new IOException("the database is silent");
    }
    Wire wire = new Wire(stallTimeout());
    FutureTask<Boolean> answer =
        new FutureTask<>(
            () -> {
              try (Connection other = logIn()) {
                return question.ask(other);
              }
            });
    try {
      start("ladle-login", wire.newThread(answer));
      Duration left = patience.minusNanos(System.nanoTime() - started);
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(answer, left));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException error ? error : new SQLException(e);
    } catch (TimeoutException e) {
      logins.unanswered(patience);
      wire.cut("the database is silent");
      throw new IOException("the database is silent", e);
    } finally {
      logins.spare().release();
    }
  }

  /** A short stall timeout also shortens the default wait for a login. */
  private Duration loginTimeout() {
    int seconds = options.get(ConnectionKeys.LOGIN_TIMEOUT);
    int stalled = Math.max(SHORTEST_LOGIN_SECONDS, options.get(ConnectionKeys.STALL_TIMEOUT));
    return Duration.ofSeconds(
        options.has(ConnectionKeys.LOGIN_TIMEOUT) ? seconds : Math.min(seconds, stalled));
  }

  /** Logs in on a thread of its own, since drivers share no setting that bounds the wait. */
  private StallWatch await(CompletableFuture<StallWatch> login) throws IOException {
    Wire wire = new Wire(stallTimeout());
    start("ladle-login", wire.newThread(() -> logIn(login, wire)));
    Duration timeout = loginTimeout();
    Duration patience = logins.patience(timeout, stallTimeout());
    try {
      return login.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS).get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SQLException error) {
        throw failure(CONNECTING, error);
      }
      if (e.getCause() instanceof TimeoutException) {
        logins.unanswered(patience);
        // An answer that is merely late still shows that the server is back.
        CompletableFuture.delayedExecutor(
                timeout.minus(patience).toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
            .execute(() -> wire.cut("the login took too long"));
        String silence =
            patience.equals(timeout)
                ? "%s: no answer in %d s; check the URL's host and port, or raise \"loginTimeout\""
                    .formatted(CONNECTING, timeout.toSeconds())
                : CONNECTING + ": it has been silent for as long as \"stallTimeout\" allows";
        throw logins.hasAnswered()
            ? new TransientException(silence, e)
            : new IOException(silence, e);
      }
      if (e.getCause() instanceof LadleException refusal) {
        throw refusal;
      }
      throw new LadleException(CONNECTING + ": the driver failed with " + e.getCause(), e);
    } catch (InterruptedException e) {
      login.cancel(false);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while connecting to the database");
    } catch (CancellationException e) {
      throw new InterruptedIOException("stopped while connecting to the database");
    }
  }

  private void logIn(CompletableFuture<StallWatch> login, Wire wire) {
    try {
      Connection connection = logIn();
      StallWatch watch = new StallWatch(this, connection, wire, identify(connection));
      if (login.complete(watch)) {
        watch.start();
      } else {
        connection.close();
      }
    } catch (SQLException | RuntimeException | LinkageError e) {
      login.completeExceptionally(e);
    }
  }

  /** What the driver is given beside the URL. */
  static Properties properties(Options options) {
    Properties properties = new Properties();
    properties.putAll(options.get(ConnectionKeys.PROPERTIES));
    options.find(ConnectionKeys.USER).ifPresent(user -> properties.setProperty("user", user));
    options
        .find(ConnectionKeys.PASSWORD)
        .ifPresent(password -> properties.setProperty("password", password));
    return properties;
  }

  private Connection logIn() throws SQLException {
    Connection connection =
        dialect.connector().connect(options.get(ConnectionKeys.URL), properties(options));
    if (connection == null) {
      throw new SQLException("the driver does not understand the URL");
    }
    logins.answered();
    return connection;
  }

  /** A server that only speaks the dialect's protocol may keep no list of its sessions. */
  private Optional<ServerSession> identify(Connection connection) {
    try {
      return dialect.connector().session(connection);
    } catch (SQLException unlisted) {
      return Optional.empty();
    }
  }
}
