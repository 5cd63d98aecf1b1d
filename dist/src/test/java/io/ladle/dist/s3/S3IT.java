package io.ladle.dist.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.S3Proxy;
import io.ladle.dist.harness.S3Proxy.Fate;
import io.ladle.dist.harness.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The distribution on MinIO, with nothing but the SDK's own settings. */
@Tag("heavy")
@ExtendWith(Shared.class)
final class S3IT {
  private final Distribution distribution;
  @AutoClose private final Lake lake = new Lake();
  @TempDir private Path folder;

  S3IT(Distribution distribution) throws IOException {
    this.distribution = distribution;
  }

  @Test
  void aCreateThatIsKilledBeforeItsManifestRunsAgain() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "id,day,name\n1,a,x\n");
    String[] copy = {"copy", "in.csv", lake.path("t"), "--verbose"};
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch killed = new CountDownLatch(1);
    lake.proxy.follow(
        (number, request) -> {
          if (!request.puts(".manifest")) {
            return Fate.PASS;
          }
          reached.countDown();
          killed.await();
          return Fate.REFUSE;
        });
    Command first = lake.minio.reach(distribution.ladle(folder, copy));
    try (Running ladle = first.with("AWS_ENDPOINT_URL_S3", lake.proxy.endpoint()).start()) {
      ladle.awaitMoment("it puts its manifest", () -> reached.getCount() == 0);
      ladle.kill();
      killed.countDown();
    }
    assertThat(lake.keys("t/part-")).hasSize(1);
    assertThat(lake.read("t")).isEmpty();

    Path profile =
        Files.writeString(
            folder.resolve("config"),
            "[profile lake]\nendpoint_url = %s\naws_access_key_id = %s\naws_secret_access_key = %s\n"
                .formatted(lake.minio.endpoint(), lake.minio.accessKey(), lake.minio.secretKey()));
    Outcome again =
        distribution
            .ladle(folder, copy)
            .with("AWS_EC2_METADATA_DISABLED", true)
            .with("AWS_CONFIG_FILE", profile)
            .with("AWS_PROFILE", "lake")
            .run()
            .succeeded();
    assertThat(again.out() + again.err()).doesNotContain(lake.minio.secretKey());
    assertThat(lake.read("t")).containsExactly("1,a,x");
    assertThat(lake.keys("t/part-")).hasSize(1);
    lake.assertTidy("");
  }

  @Test
  void sqoopMergesWithNoCopy() throws Exception {
    lake.put("old/part-m-00000", "1,a,old\n2,b,old\n");
    lake.put("new/part-m-00000", "2,b,new\n");
    List<S3Proxy.Request> requests = lake.proxy.open();
    String line =
        "sqoop merge --onto %1$sold --new-data %1$snew --target-dir %1$st --merge-key id --columns id,day,name --class-name T --jar-file t.jar"
            .formatted(lake.path("").replace("s3:", "s3a:"));
    lake.minio
        .reach(distribution.ladle(folder, line.split(" ")))
        .with("AWS_ENDPOINT_URL_S3", lake.proxy.endpoint())
        .run()
        .succeeded();
    assertThat(lake.read("t")).containsExactly("1,a,old", "2,b,new");
    assertThat(requests)
        .isNotEmpty()
        .noneMatch(request -> request.headers().containsKey("x-amz-copy-source"));
    assertThat(lake.keys("_merging")).isEmpty();
  }
}
