package io.ladle.internal.plugin;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a plugin sees of the process that it runs in: the JDK, the API and Hadoop. */
final class SharedClasses extends ClassLoader {

  private static final String PACKAGES =
      "(io[./]ladle[./]api|org[./](pf4j|jspecify|slf4j|apache[./]hadoop))[./].*";
  private static final Pattern CLASSES = Pattern.compile(PACKAGES);

  /** Those of the packages, their services, and Hadoop's configuration, which is in no folder. */
  private static final Pattern RESOURCES =
      Pattern.compile(
          "(META-INF/services/)?"
              + PACKAGES
              + "|[^/]+\\.xml|(hadoop-[^/]+|[^/]+-version-info)\\.properties");

  /** Hadoop finds what extends these by name, through the context class loader. */
  private static final Pattern HADOOP_EXTENSION_POINTS =
      Pattern.compile("org\\.apache\\.hadoop\\.(fs|io\\.compress|security|crypto)\\..*");

  static {
    registerAsParallelCapable();
  }

  private final ClassLoader host;

  SharedClasses(ClassLoader host) {
    super(getPlatformClassLoader());
    this.host = host;
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (CLASSES.matcher(name).matches()) {
      return host.loadClass(name);
    }
    try {
      Class<?> type = host.loadClass(name);
      // Some classes of Parquet and ORC extend Hadoop's, but belong to Ladle's own formats.
      if (extendsHadoop(type) && !name.matches("org\\.apache\\.(parquet|orc)\\..*")) {
        return type;
      }
    } catch (LinkageError unusable) {
      throw new ClassNotFoundException(name, unusable);
    }
    throw new ClassNotFoundException(name);
  }

  private static boolean extendsHadoop(@Nullable Class<?> type) {
    return type != null
        && (HADOOP_EXTENSION_POINTS.matcher(type.getName()).matches()
            || extendsHadoop(type.getSuperclass())
            || Stream.of(type.getInterfaces()).anyMatch(SharedClasses::extendsHadoop));
  }

  @Override
  protected @Nullable URL findResource(String name) {
    return RESOURCES.matcher(name).matches() ? host.getResource(name) : null;
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    return RESOURCES.matcher(name).matches()
        ? host.getResources(name)
        : Collections.emptyEnumeration();
  }
}
