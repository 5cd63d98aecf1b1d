package io.ladle.internal.cli;

import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.MetricsAnnotations;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of Hadoop's metrics system, which would start JMX and a timer to publish counters
 * that nobody reads of a command.
 */
final class UnpublishedMetrics extends MetricsSystem {

  @Override
  public MetricsSystem init(String prefix) {
    return this;
  }

  /** A source's annotated fields get their counters here. */
  @Override
  public <T> T register(@Nullable String name, @Nullable String description, T source) {
    MetricsAnnotations.makeSource(source);
    return source;
  }

  @Override
  public <T extends MetricsSink> T register(String name, String description, T sink) {
    return sink;
  }

  @Override
  public void register(Callback callback) {}

  @Override
  public void unregisterSource(String name) {}

  @Override
  public @Nullable MetricsSource getSource(String name) {
    return null;
  }

  @Override
  public void publishMetricsNow() {}

  @Override
  public boolean shutdown() {
    return true;
  }

  @Override
  public void start() {}

  @Override
  public void stop() {}

  @Override
  public void startMetricsMBeans() {}

  @Override
  public void stopMetricsMBeans() {}

  @Override
  public String currentConfig() {
    return "";
  }
}
