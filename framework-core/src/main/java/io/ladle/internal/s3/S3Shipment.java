package io.ladle.internal.s3;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ApplicationClassLoader;

/** What a job's containers need in order to reach S3 as its client does. */
public final class S3Shipment {
  private static final Pattern MENTION = Pattern.compile("\\bs3a?://");
  private static final Pattern SECRET =
      Pattern.compile("fs\\.s3a\\..*(\\b(access|secret|session|encryption)\\.key|token|password)");

  /** Something from each jar. */
  private static final List<String> RESOURCES =
      List.of(
          "software/amazon/",
          "org/apache/hadoop/fs/s3a/S3AFileSystem.class",
          "org/apache/http/HttpHost.class",
          "org/apache/http/client/HttpClient.class",
          "org/reactivestreams/Publisher.class");

  private S3Shipment() {}

  /** Whether anything in a job, such as its plan, names a place on S3. */
  public static boolean isNeeded(Configuration job) {
    for (Map.Entry<String, String> property : job) {
      if (MENTION.matcher(property.getValue()).find()) {
        return true;
      }
    }
    return false;
  }

  /** The jars that a job needs for S3, if any. They then come before the cluster's. */
  public static Set<Path> jarsFor(Configuration job) throws IOException {
    Set<Path> jars = new LinkedHashSet<>();
    if (!isNeeded(job)) {
      return jars;
    }
    for (String name : RESOURCES) {
      for (URL found : Collections.list(S3Shipment.class.getClassLoader().getResources(name))) {
        if (found.openConnection() instanceof JarURLConnection entry) {
          Path jar = Path.of(URI.create(entry.getJarFileURL().toString()));
          // The SDK's bundle, which a cluster's class path may bring, has hundreds of megabytes.
          if (!jar.getFileName().toString().contains("bundle")) {
            jars.add(jar);
          }
          if (name.endsWith(".class")) {
            break;
          }
        }
      }
    }
    String key = MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES;
    String system = job.getTrimmed(key, "");
    job.set(
        key,
        (system.isEmpty() ? ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT : system)
            + ",-org.apache.hadoop.fs.s3a.,-org.apache.hadoop.fs.s3native.");
    return jars;
  }

  /** Takes S3's secrets out of a job's configuration, unless Hadoop itself keeps the job on S3. */
  public static Map<String, String> takeSecrets(Configuration job) {
    Map<String, String> secrets = new HashMap<>();
    if (!MENTION.matcher(job.get(FileSystem.FS_DEFAULT_NAME_KEY, "")).lookingAt()) {
      job.getPropsWithPrefix("fs.s3a.")
          .forEach(
              (name, value) -> {
                if (SECRET.matcher("fs.s3a." + name).matches()) {
                  secrets.put("fs.s3a." + name, value);
                }
              });
      secrets.keySet().forEach(job::unset);
    }
    return secrets;
  }

  /** Readies a job for a cluster, and returns the properties that must travel in secret. */
  public static Map<String, String> prepare(Configuration job) {
    S3Schemes.unregister(job);
    if (!isNeeded(job)) {
      return Map.of();
    }
    S3Settings.doWithoutUnshipped(job);
    Map<String, String> secrets = takeSecrets(job);
    secrets.putAll(S3Settings.forContainers());
    return secrets;
  }
}
