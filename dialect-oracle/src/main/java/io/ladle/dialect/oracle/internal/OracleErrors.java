package io.ladle.dialect.oracle.internal;

import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.Optional;
import java.util.Set;

/** What Oracle's error numbers mean to a job. */
final class OracleErrors {
  static final int DEFINITION_CHANGED = 1466;

  /** Oracle reports an object that the account may not see as one that does not exist. */
  private static final Set<Integer> DENIED = Set.of(904, 942, 1031, 41900);

  /** A deadlock, a failed serialization, and a session that was ended or cannot be had yet. */
  private static final Set<Integer> PASSING =
      Set.of(
          18, 20, 28, 60, 1012, 1033, 1034, 1089, 2396, 3113, 3114, 3135, 8177, 12516, 12519, 12520,
          12528, 12537, 12541, 17002, 17008, 17410, 25408);

  private OracleErrors() {}

  static boolean isDenied(SQLException error) {
    return DENIED.contains(error.getErrorCode());
  }

  /** A lost snapshot is not among these: another attempt would ask for the same SCN. */
  static boolean isTransient(SQLException error) {
    return PASSING.contains(error.getErrorCode()) || error instanceof SQLRecoverableException;
  }

  static Optional<String> advice(SQLException error) {
    return Optional.ofNullable(
        switch (error.getErrorCode()) {
          case 1555 ->
              "Oracle no longer has the undo data for the job's snapshot. Run the job again with"
                  + " more tasks or at a quieter time, or ask for an UNDO_RETENTION longer than the"
                  + " job and the undo space to hold it.";
          case DEFINITION_CHANGED ->
              "The table was created, altered or truncated after the job's snapshot, or within"
                  + " seconds before it. Run the job again.";
          case 8180, 8181 ->
              "The job's SCN is not valid on this server. Run the job again, with a URL that leads"
                  + " every task to the same database.";
          case 1410, 8103 ->
              "The table was moved, truncated or repartitioned during the job. Run the job again.";
          case 1031, 41900 ->
              "The account lacks a privilege. A snapshot of another's table needs GRANT FLASHBACK"
                  + " on it; \"consistency\": \"per-task\" reads with no snapshot.";
          case 942 ->
              "Check the name and the account's grants. Oracle reads a name with no double quotes"
                  + " in upper case.";
          case 997 ->
              "A LONG column cannot be sorted or paged. Leave it out with \"columns\", or use the"
                  + " split strategy \"physical\" or \"range\".";
          case 1017 -> "Check \"user\" and \"password\"; the password's letter case counts.";
          case 28000, 28001 -> "Ask for the account to be unlocked, or its password renewed.";
          case 12505, 12514 ->
              "The listener does not know that database. A service is written"
                  + " jdbc:oracle:thin:@//HOST:1521/SERVICE, and a SID"
                  + " jdbc:oracle:thin:@HOST:1521:SID.";
          case 18, 20, 2391, 12516, 12519, 12520 ->
              "The server allows no more sessions. Lower \"tasks\".";
          case 1652 ->
              "A sort filled the temporary tablespace. The split strategies \"physical\" and"
                  + " \"range\" sort far less than \"paging\".";
          case 1536, 1950 -> "Ask for a larger quota on the tablespace.";
          case 17056 ->
              "The database's character set needs Oracle's orai18n.jar; put it in"
                  + " plugins/dialect-oracle/.";
          default -> null;
        });
  }
}
