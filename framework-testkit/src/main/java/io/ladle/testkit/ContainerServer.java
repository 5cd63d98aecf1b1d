package io.ladle.testkit;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.oracle.OracleContainer;

/** Starts a server in Docker. Testcontainers removes it when this JVM ends. */
final class ContainerServer {
  private ContainerServer() {}

  static boolean dockerRuns() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  static Server start(ServerKind kind) {
    return switch (kind) {
      case POSTGRES -> postgres("postgres:17");
      case OLD_POSTGRES -> postgres("postgres:13");
      case MYSQL -> mysqlFamily("mysql", "mysql:8.4");
      case MARIADB -> mysqlFamily("mariadb", "mariadb:10.11");
      case ORACLE -> oracle("gvenzl/oracle-free:23-slim-faststart");
    };
  }

  private static Server postgres(String image) {
    String password = UUID.randomUUID().toString();
    GenericContainer<?> container = new GenericContainer<>(image);
    container.addEnv("POSTGRES_PASSWORD", password);
    container.setCommand("postgres", "-N", "300", "-c", "fsync=off");
    // The image starts the server twice: first to set it up, then for good.
    container.setWaitStrategy(Wait.forLogMessage(".*ready to accept connections.*\\s", 2));
    return new Server(
        "jdbc:postgresql://" + run(container, 5432) + "/postgres", "postgres", password);
  }

  private static Server mysqlFamily(String scheme, String image) {
    String password = UUID.randomUUID().toString();
    GenericContainer<?> container = new GenericContainer<>(image);
    container.addEnv("MYSQL_ROOT_PASSWORD", password);
    container.setCommand(
        "--skip-log-bin", "--max-connections=300", "--innodb-flush-log-at-trx-commit=0");
    container.setWaitStrategy(Wait.forLogMessage(".*port: 3306 .*\\s", 1));
    return new Server("jdbc:" + scheme + "://" + run(container, 3306) + "/mysql", "root", password);
  }

  private static Server oracle(String image) {
    String password = "p" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    // The image gives SYSTEM the same password as its application's user.
    OracleContainer container = new OracleContainer(image).withPassword(password);
    Server server =
        new Server("jdbc:oracle:thin:@//" + run(container, 1521) + "/FREEPDB1", "system", password);
    // Oracle 23's default tablespace is a bigfile one, which is not cut by ROWID.
    server.execute(
        "CREATE SMALLFILE TABLESPACE ladle DATAFILE '/opt/oracle/oradata/ladle.dbf' SIZE 100M AUTOEXTEND ON",
        "ALTER DATABASE DEFAULT TABLESPACE ladle");
    return server;
  }

  /** Returns the host and port at which the started container listens. */
  private static String run(GenericContainer<?> container, int port) {
    container.addExposedPort(port);
    if (container.getHost().equals("localhost")) {
      PortBinding loopback =
          new PortBinding(Ports.Binding.bindIp("127.0.0.1"), ExposedPort.tcp(port));
      container.withCreateContainerCmdModifier(
          command -> Objects.requireNonNull(command.getHostConfig()).withPortBindings(loopback));
    }
    container.withStartupTimeout(Duration.ofMinutes(5)).start();
    return container.getHost() + ":" + container.getMappedPort(port);
  }
}
