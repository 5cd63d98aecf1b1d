package io.ladle.internal.bench.process;

import java.util.List;
import java.util.Locale;

/** Something to install: conda-forge's packages or, given none, the jars of the POM of its name. */
public enum Tool {
  TIME("time"),
  POSTGRES("postgresql=15"),
  MYSQL("mysql-server=9.6", "mysql-client=9.6"),
  JAVA8("openjdk=8"),
  CONNECTORX("connectorx", "pyarrow"),
  ADBC("adbc-driver-postgresql", "importlib_resources", "pyarrow"),
  SQOOP,
  HADOOP,
  SPARK,
  SPARK_ICEBERG;

  private final String packages;

  Tool(String... packages) {
    this.packages = String.join(" ", packages);
  }

  List<String> packages() {
    return packages.isEmpty() ? List.of() : List.of(packages.split(" ", -1));
  }

  String folder() {
    return name().toLowerCase(Locale.ROOT);
  }
}
