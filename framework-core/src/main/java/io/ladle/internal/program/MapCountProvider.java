package io.ladle.internal.program;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.LocalClientProtocolProvider;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hadoop's local runner, for a job that reads with {@link DbInput} and has asked for a number of
 * maps. Hadoop's own provider sets that number to 1 before any format can see it.
 */
public final class MapCountProvider extends LocalClientProtocolProvider {

  private static final Logger LOG = LoggerFactory.getLogger(MapCountProvider.class);

  static {
    // As a service it would come too late wherever Hadoop's jars precede Ladle's.
    try {
      Field providers = Cluster.class.getDeclaredField("frameworkLoader");
      providers.setAccessible(true);
      providers.set(
          null,
          Iterables.concat(List.of(new MapCountProvider()), (Iterable<?>) providers.get(null)));
    } catch (ReflectiveOperationException | RuntimeException otherRelease) {
      LOG.warn("With this Hadoop only ladle.tasks sets a local job's number of maps", otherRelease);
    }
  }

  private MapCountProvider() {}

  /** Puts it ahead of Hadoop's providers, once. */
  public static void keep() {}

  /** Leaves every other job to Hadoop's providers. */
  @Override
  public @Nullable ClientProtocol create(Configuration job) throws IOException {
    String[] sources = job.getPropertySources(MRJobConfig.NUM_MAPS);
    boolean asked = sources != null && !sources[sources.length - 1].equals("mapred-default.xml");
    if (!asked
        || Stream.of(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, "mapred.input.format.class")
            .noneMatch(key -> job.get(key, "").matches("io\\.ladle\\.\\w+\\.LadleDBInputFormat"))) {
      return null;
    }
    String maps = job.getRaw(MRJobConfig.NUM_MAPS);
    ClientProtocol local = super.create(job);
    job.set(MRJobConfig.NUM_MAPS, maps);
    return local;
  }
}
