package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Gives every test the same {@link Distribution} and {@link Cluster}, made on first use. */
public final class Shared implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Distribution.class || Cluster.class.isAssignableFrom(type);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    if (Cluster.class.isAssignableFrom(type)) {
      assertThat(context.getRequiredTestClass().getAnnotationsByType(ResourceLock.class))
          .as("a class that uses the cluster has @ResourceLock(Cluster.LOCK)")
          .anyMatch(lock -> lock.value().equals(Cluster.LOCK));
    }
    return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(type);
  }
}
