package io.ladle.internal.runner;

import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.stream.Collectors;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.apache.hadoop.metrics2.impl.MetricsSystemImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * Hadoop's local runner registers a source of metrics for each job, under a random name, and never
 * removes it. Closing this removes those that have come since it was made.
 */
final class RunnerMetrics implements AutoCloseable {

  private final Set<String> earlier = registered();

  /** Hadoop's own metrics system lists its sources only as MBeans. The command line has another. */
  private static Set<String> registered() {
    if (!(DefaultMetricsSystem.instance() instanceof MetricsSystemImpl)) {
      return Set.of();
    }
    try {
      return ManagementFactory.getPlatformMBeanServer()
          .queryNames(new ObjectName("Hadoop:name=LocalJobRunnerMetrics-*,*"), null)
          .stream()
          .map(bean -> bean.getKeyProperty("name"))
          .collect(Collectors.toSet());
    } catch (MalformedObjectNameException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public void close() {
    registered().stream()
        .filter(name -> !earlier.contains(name))
        .forEach(DefaultMetricsSystem.instance()::unregisterSource);
  }
}
