package io.ladle.internal.s3;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.s3a.HttpChannelEOFException;
import org.apache.hadoop.fs.s3a.auth.NoAuthWithAWSException;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Puts S3's failures in a user's words. */
public final class S3Failures {
  private static final Pattern PLACE = Pattern.compile("s3a?://[^\\s:']+");
  private static final int FORBIDDEN = 403;

  private S3Failures() {}

  /** An account of a failure, if the store or the way to it is behind that. */
  public static Optional<String> describe(Throwable error) {
    Matcher named = PLACE.matcher(String.valueOf(error.getMessage()));
    String place = named.find() ? named.group() : "S3";
    List<Throwable> chain = Throwables.getCausalChain(error);
    for (Throwable link : chain) {
      if (link instanceof NoAuthWithAWSException) {
        return Optional.of(
            "there are no credentials for %s; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE. --verbose shows what was tried"
                .formatted(place));
      } else if (link instanceof S3Exception answer) {
        return Optional.of(describe(place, answer));
      }
    }
    Throwable root = Throwables.getRootCause(error);
    return root instanceof IOException
            && chain.stream()
                .anyMatch(
                    link ->
                        link instanceof SdkClientException
                            || link instanceof HttpChannelEOFException)
        ? Optional.of(
            "cannot reach the store of %s (%s); check the network, and AWS_ENDPOINT_URL or fs.s3a.endpoint"
                .formatted(place, root.getClass().getSimpleName() + ": " + root.getMessage()))
        : Optional.empty();
  }

  private static String describe(String place, S3Exception answer) {
    AwsErrorDetails details = answer.awsErrorDetails();
    String said =
        details == null || details.errorCode() == null
            ? "status " + answer.statusCode()
            : details.errorCode() + ": " + details.errorMessage();
    if (answer instanceof NoSuchBucketException) {
      return "the bucket of %s does not exist; make it, or correct the path or the endpoint"
          .formatted(place);
    }
    return answer.statusCode() == FORBIDDEN
        ? "permission denied: %s (%s); check the credentials, and what the bucket allows them"
            .formatted(place, said)
        : "the store refused a request for %s (%s)".formatted(place, said);
  }
}
