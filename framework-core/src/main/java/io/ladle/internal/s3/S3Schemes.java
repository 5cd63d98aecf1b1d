package io.ladle.internal.s3;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Says which classes handle S3's schemes. It loads none of them, so other jobs pay nothing. */
public final class S3Schemes {
  /** The scheme under which Hadoop caches each {@link S3Connection}. */
  static final String CONNECTION = "ladle-s3";

  static final String HADOOPS = "org.apache.hadoop.fs.s3a.S3AFileSystem";

  private static final String LADLES = "io.ladle.internal.s3.S3FileSystem";
  private static final List<String> NAMES = List.of("s3", "s3a");

  private S3Schemes() {}

  /** Whether a path, which has its scheme, is on S3. */
  public static boolean covers(Path path) {
    return NAMES.contains(String.valueOf(path.toUri().getScheme()));
  }

  /** A path with one spelling for both schemes. */
  public static String unify(String path) {
    return path.replaceFirst("^s3a:", "s3:");
  }

  /** Gives the schemes to {@link S3FileSystem}, unless they belong to something other than S3A. */
  public static void register(Configuration hadoop) {
    ClassLoader own = S3Schemes.class.getClassLoader();
    if (hadoop.getClassLoader() != own
        && hadoop.getClassLoader().getResource(LADLES.replace('.', '/') + ".class") == null) {
      // An application master's configuration does not see the job's jars.
      hadoop.setClassLoader(own);
    }
    hadoop.set("fs." + CONNECTION + ".impl", "io.ladle.internal.s3.S3Connection");
    for (String scheme : NAMES) {
      if (hadoop.getTrimmed("fs." + scheme + ".impl", HADOOPS).equals(HADOOPS)) {
        hadoop.set("fs." + scheme + ".impl", LADLES);
        hadoop.setBoolean("fs." + scheme + ".impl.disable.cache", true);
      }
    }
  }

  /** Gives them back to Hadoop, whose own part of a container cannot load Ladle's classes. */
  static void unregister(Configuration hadoop) {
    for (String scheme : NAMES) {
      if (LADLES.equals(hadoop.get("fs." + scheme + ".impl"))) {
        hadoop.set("fs." + scheme + ".impl", HADOOPS);
        hadoop.unset("fs." + scheme + ".impl.disable.cache");
      }
    }
  }
}
