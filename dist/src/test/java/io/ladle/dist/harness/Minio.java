package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** One MinIO on loopback for all the tests of a JVM, with which it ends. Tag its tests heavy. */
public final class Minio {
  /** The script ends the server once its standard input closes, even if this JVM is killed. */
  private static final String SERVE =
      """
      "$0" server --quiet --certs-dir "$1/certs" --address "127.0.0.1:$2" "$1/data" &> "$1/log" &
      cat > /dev/null; kill -KILL $!; wait; rm -rf "$1"
      """;

  private static @Nullable Minio shared;

  private final String secretKey = "secret-" + UUID.randomUUID();
  private final AtomicInteger buckets = new AtomicInteger();
  private final Process server;
  private final int port;
  private final S3Client client;

  private Minio() throws Exception {
    System.setProperty("aws.disableEc2Metadata", "true");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path home = Files.createTempDirectory("ladle-minio");
    ProcessBuilder builder =
        new ProcessBuilder(
            "bash", "-c", SERVE, Neighbour.program("minio"), home.toString(), "" + port);
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER", accessKey(),
                "MINIO_ROOT_PASSWORD", secretKey,
                "MINIO_UPDATE", "off",
                "MINIO_BROWSER", "off",
                "MINIO_CI_CD", "on",
                "MINIO_API_ODIRECT", "off"));
    server = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(accessKey(), secretKey)))
            .build();
    Await.until("MinIO answers", this::answers);
  }

  /** The server, started on first use. */
  public static synchronized Minio shared() {
    try {
      shared = shared == null ? new Minio() : shared;
      return shared;
    } catch (Exception e) {
      throw new IllegalStateException("MinIO did not start", e);
    }
  }

  private boolean answers() {
    try {
      client.listBuckets();
      return true;
    } catch (SdkException starting) {
      return false;
    }
  }

  public int port() {
    assertThat(server.isAlive()).as("MinIO runs").isTrue();
    return port;
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port();
  }

  public String accessKey() {
    return "ladle-tests";
  }

  public String secretKey() {
    return secretKey;
  }

  /** The SDK's own client, for looking at what a job did. */
  public S3Client client() {
    return client;
  }

  /** Makes an empty bucket, and returns its name. */
  public String newBucket() {
    String name = "bucket-" + buckets.incrementAndGet();
    client.createBucket(request -> request.bucket(name));
    return name;
  }

  /** The keys that start with a prefix, in order. */
  public List<String> keys(String bucket, String prefix) {
    return client
        .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }

  /** Copies the objects under a prefix into a folder, for a reader of local files. */
  public Path download(String bucket, String prefix, Path folder) {
    try {
      for (String key : keys(bucket, prefix)) {
        if (!key.endsWith("/")) {
          Path file = folder.resolve(key.substring(prefix.length()));
          Files.createDirectories(file.getParent());
          Files.write(
              file, client.getObjectAsBytes(get -> get.bucket(bucket).key(key)).asByteArray());
        }
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The Hadoop properties that lead a job here. */
  public Map<String, String> properties() {
    return Map.of(
        "fs.s3a.endpoint", endpoint(),
        "fs.s3a.access.key", accessKey(),
        "fs.s3a.secret.key", secretKey);
  }

  /** The SDK's variables that lead a process here, and to no other address. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        endpoint(),
        "AWS_ENDPOINT_URL_S3",
        endpoint(),
        "AWS_ACCESS_KEY_ID",
        accessKey(),
        "AWS_SECRET_ACCESS_KEY",
        secretKey,
        "AWS_REGION",
        "us-east-1",
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  /** Gives a command the {@linkplain #environment variables}. */
  public Command reach(Command command) {
    environment().forEach(command::with);
    return command;
  }
}
