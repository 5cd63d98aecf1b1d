package io.ladle.internal.plugin;

/**
 * Sets a thread's context class loader for a while. Drivers find their socket factories and
 * services through it, and PF4J never sets it.
 */
public final class ContextLoader {
  private ContextLoader() {}

  /** Work that may throw one kind of checked exception. */
  @FunctionalInterface
  public interface Work<T, E extends Exception> {
    T run() throws E;
  }

  /** Does some work with the given loader as the context class loader. */
  public static <T, E extends Exception> T with(ClassLoader loader, Work<T, E> work) throws E {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return work.run();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
