package io.ladle.dist.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Hadoop's local runner stages all users' jobs in one folder, which belongs to the first. */
public final class OwnStaging {
  private OwnStaging() {}

  /** Has a program with this folder on its class path stage its jobs in its working folder. */
  public static void configure(Path classes) throws IOException {
    Files.writeString(
        Files.createDirectories(classes).resolve("mapred-site.xml"),
        """
        <configuration><property>
          <name>mapreduce.jobtracker.staging.root.dir</name><value>${user.dir}/staging</value>
        </property></configuration>""");
  }
}
