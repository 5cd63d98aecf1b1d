package io.ladle.internal.s3;

import static org.apache.hadoop.fs.s3a.Constants.ACCESS_KEY;
import static org.apache.hadoop.fs.s3a.Constants.AWS_CREDENTIALS_PROVIDER;
import static org.apache.hadoop.fs.s3a.Constants.AWS_REGION;
import static org.apache.hadoop.fs.s3a.Constants.ENDPOINT;
import static org.apache.hadoop.fs.s3a.Constants.SECRET_KEY;
import static org.apache.hadoop.fs.s3a.Constants.SESSION_TOKEN;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.S3AUtils;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;

/** Fills in what Hadoop's properties leave open from the AWS SDK's variables and profiles. */
final class S3Settings {
  /** What precedes a property's name if its value comes from the client's surroundings. */
  private static final String OF_CLIENT = "fs.s3a.ladle.client.";

  private static final Map<String, String> DEFAULTS =
      Map.of(
          AWS_CREDENTIALS_PROVIDER,
          "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,"
              + "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,"
              + "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider",
          // The SDK repeats each of S3A's tries, and a store that is down would take many minutes.
          Constants.MAX_ERROR_RETRIES,
          "2",
          Constants.RETRY_LIMIT,
          "4");

  /** S3A's own values for these would need libraries that are not shipped. */
  private static final Map<String, String> WITHOUT_UNSHIPPED =
      Map.of(
          "fs.s3a.input.stream.type",
          "classic",
          "fs.s3a.optimized.copy.from.local.enabled",
          "false",
          Constants.MIN_MULTIPART_THRESHOLD,
          "5G",
          "fs.s3a.audit.enabled",
          "false");

  private S3Settings() {}

  static void doWithoutUnshipped(Configuration hadoop) {
    WITHOUT_UNSHIPPED.forEach((key, value) -> offer(hadoop, key, value));
  }

  /** Completes the properties of one bucket. */
  static void complete(Configuration hadoop, URI bucket) throws IOException {
    Map<String, String> around = new HashMap<>(place());
    around.putAll(hadoop.getPropsWithPrefix(OF_CLIENT));
    boolean ownLogin =
        !isDefault(hadoop, AWS_CREDENTIALS_PROVIDER)
            || S3AUtils.getAWSAccessKeys(bucket, hadoop).hasLogin();
    if (ownLogin) {
      around.keySet().removeAll(List.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN));
    }
    around.forEach((key, value) -> offer(hadoop, key, value));
    DEFAULTS.forEach((key, value) -> offer(hadoop, key, value));
    doWithoutUnshipped(hadoop);
    String endpoint = hadoop.getTrimmed(ENDPOINT, "");
    if (!endpoint.isEmpty() && !endpoint.contains(".amazonaws.com")) {
      offer(hadoop, Constants.PATH_STYLE_ACCESS, "true");
      offer(hadoop, AWS_REGION, "us-east-1");
      offer(hadoop, Constants.AWS_S3_CROSS_REGION_ACCESS_ENABLED, "false");
    }
  }

  static boolean isDefault(Configuration hadoop, String key) {
    String[] sources = hadoop.getPropertySources(key);
    return hadoop.get(key) == null
        || (sources != null && List.of(sources).contains("core-default.xml"));
  }

  private static void offer(Configuration hadoop, String key, String value) {
    if (isDefault(hadoop, key)) {
      hadoop.set(key, value);
    }
  }

  /** What containers must be told of the client's surroundings, as properties. Some are secret. */
  static Map<String, String> forContainers() {
    Map<String, String> found = new HashMap<>(place());
    Optional<AwsCredentials> login = login();
    if (login.isPresent()) {
      found.put(ACCESS_KEY, login.get().accessKeyId());
      found.put(SECRET_KEY, login.get().secretAccessKey());
      if (login.get() instanceof AwsSessionCredentials session) {
        found.put(SESSION_TOKEN, session.sessionToken());
      }
    }
    Map<String, String> properties = new HashMap<>();
    found.forEach((key, value) -> properties.put(OF_CLIENT + key, value));
    return properties;
  }

  /** The SDK's own chain, without the roles of a machine: each node has its own. */
  private static Optional<AwsCredentials> login() {
    try (AwsCredentialsProviderChain chain =
        AwsCredentialsProviderChain.of(
            SystemPropertyCredentialsProvider.create(),
            EnvironmentVariableCredentialsProvider.create(),
            WebIdentityTokenFileCredentialsProvider.create(),
            ProfileCredentialsProvider.create())) {
      return Optional.of(chain.resolveCredentials());
    } catch (SdkClientException none) {
      return Optional.empty();
    }
  }

  private static Map<String, String> place() {
    Map<String, String> found = new HashMap<>();
    endpoint().ifPresent(endpoint -> found.put(ENDPOINT, endpoint));
    region().ifPresent(region -> found.put(AWS_REGION, region));
    return found;
  }

  /** The SDK would find it too, but could not be asked whether it is Amazon's. */
  private static Optional<String> endpoint() {
    return Stream.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
        .map(System::getenv)
        .filter(value -> value != null && !value.isBlank())
        .findFirst()
        .or(
            () ->
                ProfileFile.defaultProfileFile()
                    .profile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow())
                    .flatMap(profile -> profile.property("endpoint_url")));
  }

  private static Optional<String> region() {
    try {
      return Optional.of(
          new AwsRegionProviderChain(
                  new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
              .getRegion()
              .id());
    } catch (SdkClientException none) {
      return Optional.ofNullable(System.getenv("AWS_DEFAULT_REGION"));
    }
  }
}
