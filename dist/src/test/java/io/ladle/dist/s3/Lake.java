package io.ladle.dist.s3;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ladle.api.LadleException;
import io.ladle.api.connector.ProcessId;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Minio;
import io.ladle.dist.harness.S3Proxy;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** A bucket of MinIO, and jobs in this JVM that reach it directly or through a proxy. */
final class Lake implements AutoCloseable {
  final Minio minio = Minio.shared();
  final String bucket = minio.newBucket();
  final S3Proxy proxy = new S3Proxy(minio);

  private final Engine engine = new InProcess().engine();
  private final Path scratch = Files.createTempDirectory("ladle-lake");
  private final AtomicInteger names = new AtomicInteger();

  Lake() throws IOException {}

  /** A prefix that no other test has, with its slash. */
  String newPrefix() {
    return "p" + names.incrementAndGet() + "/";
  }

  String path(String key) {
    return "s3://" + bucket + "/" + key;
  }

  /** A source of rows that are written as {@code id,day,name}. */
  String rows(List<String> rows) throws IOException {
    Path file = scratch.resolve(names.incrementAndGet() + ".csv");
    Files.writeString(file, "id,day,name\n" + String.join("\n", rows) + "\n");
    return "{'type': 'file', 'path': '%s', 'types': {'id': 'int32'}}".formatted(file);
  }

  /** A file source or sink in the bucket, with more keys that each follow a comma. */
  String at(String key, String more) {
    return "{'type': 'file', 'path': '%s'%s}".formatted(path(key), more);
  }

  /** The text of a job, in which ' stands for ", with more keys that each follow a comma. */
  static String job(String source, String sink, String more) {
    return "{'name': 'job', 'source': %s, 'sink': %s%s}"
        .formatted(source, sink, more)
        .replace('\'', '"');
  }

  JobSpec parse(String job, String endpoint) throws IOException {
    ObjectNode tree = (ObjectNode) new ObjectMapper().readTree(job);
    ObjectNode hadoop = tree.withObject("hadoop");
    minio.properties().forEach(hadoop::put);
    hadoop.put("fs.s3a.endpoint", endpoint);
    return engine.parse(tree.toString());
  }

  Engine engine() {
    return engine;
  }

  JobReport run(String job) throws IOException {
    return engine.run(parse(job, minio.endpoint()));
  }

  JobReport runThroughProxy(String job) throws IOException {
    return engine.run(parse(job, proxy.endpoint()));
  }

  List<String> cleanup(String job) throws IOException {
    // The job is read as the command does, with no check of a target that may exist by now.
    JobSpec spec = parse(job.replace(bucket + "/", bucket + "/elsewhere/"), minio.endpoint());
    Options sink = spec.sink().options();
    String path = String.valueOf(sink.asMap().get("path")).replace("/elsewhere/", "/");
    return engine.cleanup(spec.with(spec.name(), spec.source().options(), sink.with("path", path)));
  }

  /** The rows that Ladle reads at a key, in order, or none if it finds no data there. */
  List<String> read(String key) throws IOException {
    String job =
        job(
            at(key, ", 'columns': ['id', 'day', 'name']"),
            "{'type': 'file', 'path': '%s'}".formatted(scratch.resolve("unwritten")),
            "");
    try {
      return engine
          .preview(parse(job, minio.endpoint()), Integer.MAX_VALUE, new Cancellation())
          .rows()
          .stream()
          .map(row -> row.stream().map(Optional::orElseThrow).collect(Collectors.joining(",")))
          .sorted()
          .toList();
    } catch (LadleException e) {
      assertThat(e).hasMessageFindingMatch("there is no file or folder|holds no data file");
      return List.of();
    }
  }

  /** The keys under a prefix, without it. */
  List<String> keys(String prefix) {
    return minio.keys(bucket, prefix).stream().map(key -> key.substring(prefix.length())).toList();
  }

  void put(String key, String content) {
    minio.client().putObject(put -> put.bucket(bucket).key(key), RequestBody.fromString(content));
  }

  /** Copies all objects from one prefix to another. */
  void copy(String from, String to) {
    for (String key : keys(from)) {
      minio
          .client()
          .copyObject(
              copy ->
                  copy.sourceBucket(bucket)
                      .sourceKey(from + key)
                      .destinationBucket(bucket)
                      .destinationKey(to + key));
    }
  }

  /** The keys of the uploads under a prefix that are neither completed nor aborted. */
  List<String> uploads(String prefix) {
    return minio
        .client()
        .listMultipartUploadsPaginator(list -> list.bucket(bucket))
        .uploads()
        .stream()
        .map(MultipartUpload::key)
        .filter(key -> key.startsWith(prefix))
        .toList();
  }

  /** Has the runs under a prefix name a process that has ended, where they named this one. */
  void bury(String prefix) {
    String dead = ProcessId.current().replaceFirst("[0-9]+\n", "1\n");
    keys(prefix).stream()
        .filter(key -> key.endsWith(".open"))
        .forEach(key -> put(prefix + key, dead));
  }

  /** Asserts that no run has left anything under a prefix. */
  void assertTidy(String prefix) {
    assertThat(keys(prefix))
        .noneMatch(key -> key.matches("(.*/)?\\.ladle.*|.*\\.claim|.*_ladle-unfinished.*"));
    assertThat(uploads(prefix)).isEmpty();
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
