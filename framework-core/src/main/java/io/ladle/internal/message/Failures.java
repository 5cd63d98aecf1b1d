package io.ladle.internal.message;

import com.google.common.base.Throwables;
import io.ladle.api.ClosedPipeException;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.Problem;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.internal.kerberos.LoginCheck;
import io.ladle.internal.s3.S3Failures;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.apache.hadoop.fs.FSError;

/** Turns whatever was thrown into what the user reads. */
public final class Failures {

  private Failures() {}

  /** The failure as one of the API's exceptions, with no secret in it or in its causes. */
  public static LadleException forUser(Throwable error, Secrets secrets) {
    if (error instanceof InvalidJobException invalid) {
      return new InvalidJobException(
          invalid.problems().stream()
              .map(problem -> new Problem(problem.path(), secrets.redact(problem.message())))
              .toList());
    }
    if (error instanceof ClosedPipeException) {
      return new ClosedPipeException(secrets.redact(error));
    }
    String message = secrets.redact(describe(error));
    if (error instanceof PartialLoadException partial) {
      return new PartialLoadException(
          message, partial.tasks(), partial.rows(), secrets.redact(error));
    }
    return error instanceof UnknownOutcomeException
        ? new UnknownOutcomeException(message, secrets.redact(error))
        : new LadleException(message, secrets.redact(error));
  }

  /** A short account of a failure, which may still hold secrets. */
  public static String describe(Throwable error) {
    if (error instanceof LadleException) {
      return String.valueOf(error.getMessage());
    }
    if (Throwables.getCausalChain(error).stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      return "the rows need more memory than the limit of "
          + (Runtime.getRuntime().maxMemory() >> 20)
          + " MB for the heap, as very large values may; give the JVM a larger heap, with"
          + " LADLE_OPTS=-Xmx2g or, on a cluster, with \"mapreduce.map.memory.mb\" under \"hadoop\"";
    }
    if (error instanceof FSError) {
      return "the local disk failed: " + Throwables.getRootCause(error).getMessage();
    }
    Optional<String> login = LoginCheck.explain(error);
    if (login.isPresent()) {
      return login.get();
    }
    // The name is looked at first, so that other jobs load nothing of the SDK.
    Optional<String> ofS3 =
        Throwables.getCausalChain(error).stream()
                .anyMatch(
                    link ->
                        link.getClass()
                            .getName()
                            .matches("(software\\.amazon|org\\.apache\\.hadoop\\.fs\\.s3a)\\..*"))
            ? S3Failures.describe(error)
            : Optional.empty();
    if (ofS3.isPresent()) {
      return ofS3.get();
    }
    Throwable cause = error.getCause();
    if (cause != null && cause.toString().equals(error.getMessage())) {
      return describe(cause);
    }
    if (error instanceof NoSuchFileException) {
      return "there is no file " + error.getMessage();
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied: " + error.getMessage();
    }
    if (error instanceof InvalidPathException path) {
      return "a local file cannot be named "
          + path.getInput()
          + "; a name outside ASCII needs a UTF-8 locale that is installed, such as LC_ALL=C.UTF-8";
    }
    if (error instanceof UnknownHostException) {
      return "unknown host: " + error.getMessage();
    }
    if (error instanceof IOException && error.getMessage() != null) {
      // Hadoop's servers put their stack trace in the message.
      return error.getMessage().replaceFirst("(?s)\\R\\s+at .*", "");
    }
    return "unexpected " + error + "; --verbose shows where";
  }
}
