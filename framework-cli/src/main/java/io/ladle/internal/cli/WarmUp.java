package io.ladle.internal.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.crypto.KeyGenerator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.UserGroupInformation.AuthenticationMethod;
import org.apache.hadoop.util.SysInfo;

/** Starts what every job needs, on another core, while the command line and the job are read. */
final class WarmUp {

  private record Sample(List<String> names, long size) {}

  @FunctionalInterface
  private interface Step {
    void run() throws IOException, GeneralSecurityException;
  }

  private WarmUp() {}

  /** Starts, and completes a future when it has done with initialising Hadoop. */
  static void start(CompletableFuture<Boolean> hadoopFree) {
    Thread thread = new Thread(() -> run(hadoopFree), "ladle-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static void run(CompletableFuture<Boolean> hadoopFree) {
    try {
      attempt(WarmUp::startHadoop);
    } finally {
      hadoopFree.complete(true);
    }
    attempt(WarmUp::startTheRest);
  }

  private static void startHadoop() throws IOException {
    Configuration defaults = new JobConf();
    FileSystem.getFileSystemClass("file", defaults);
    if (SecurityUtil.getAuthenticationMethod(defaults) == AuthenticationMethod.SIMPLE) {
      UserGroupInformation.getCurrentUser();
    }
  }

  /** For logging in, planning, submitting and the first task, in that order. */
  private static void startTheRest() throws IOException, GeneralSecurityException {
    KeyGenerator.getInstance("HmacSHA1").generateKey();
    ObjectMapper json = new ObjectMapper();
    json.readValue(json.writeValueAsString(new Sample(List.of(""), 0)), Sample.class);
    new Configuration(false).writeXml(Writer.nullWriter());
    SysInfo.newInstance();
  }

  private static void attempt(Step step) {
    try {
      step.run();
    } catch (IOException | GeneralSecurityException | RuntimeException | LinkageError failed) {
      // The command meets the same fault, and reports it.
    }
  }
}
