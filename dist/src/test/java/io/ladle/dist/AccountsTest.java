package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.dist.harness.InProcess;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.JobSecrets;
import io.ladle.internal.spec.JobParser;
import io.ladle.internal.spec.Variables;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** URIs, named connections and missing passwords. Only the last test connects. */
class AccountsTest {
  private final Engine engine = new InProcess().engine();
  private final Map<String, String> environment = new HashMap<>();

  @TempDir Path home;

  @BeforeEach
  void leaveHome() {
    environment.put("HOME", home.toString());
  }

  private JobParser parser() {
    return engine.parser(new Variables(Map.of(), environment));
  }

  private JobSpec job(JobParser parser, Map<String, ?> keys) {
    Map<String, Object> source = new HashMap<>(Map.of("type", "jdbc", "table", "t"));
    source.putAll(keys);
    return parser.parse(
        Map.of("source", source, "sink", Map.of("type", "file", "path", home + "/out")), "job");
  }

  private Map<String, Object> source(Map<String, ?> keys) {
    return job(parser(), keys).source().options().asMap();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://etl@localhost/shop | jdbc:postgresql://localhost/shop | etl |
          postgresql://a%40b:p%2Fw+%25@localhost:6/my%20db | jdbc:postgresql://localhost:6/my%20db | a@b | p/w+%
          postgres://etl:p/s?@s@localhost/shop | jdbc:postgresql://localhost/shop | etl | p/s?@s
          postgres://localhost:6/shop?user=a@b&password=x | jdbc:postgresql://localhost:6/shop | a@b | x
          postgres:///shop?host=localhost&port=6&application_name=a%20b&sslmode=require | jdbc:postgresql://localhost:6/shop?ApplicationName=a%20b&sslmode=require | |
          postgres://etl:123@[::1]:6,localhost/shop?target_session_attrs=read-write | jdbc:postgresql://[::1]:6,localhost/shop?targetServerType=primary | etl | 123
          mysql://etl:x@localhost/shop?ssl-mode=verify_ca | jdbc:mysql://localhost/shop?sslMode=VERIFY_CA | etl | x
          mariadb://etl@localhost | jdbc:mariadb://localhost/ | etl |
          """)
  void aUriBecomesAUrlAndAnAccount(String uri, String url, String user, String password) {
    Map<String, Object> keys = source(Map.of("url", uri));
    assertThat(keys.get("url")).isEqualTo(url);
    assertThat(keys.get("user")).isEqualTo(user);
    assertThat(keys.get("password")).isEqualTo(password);
  }

  @Test
  void aUriWhosePasswordCouldEndInTwoPlacesIsRefused() {
    assertThatThrownBy(() -> source(Map.of("url", "postgres://etl:hu@sh/x?y@localhost/shop")))
        .hasMessageContaining("%40")
        .hasMessageNotContaining("hu@sh");
  }

  @Test
  void aMissingPasswordComesFromTheDatabasesConventionAndIsASecret() throws IOException {
    Files.writeString(
        home.resolve(".pgpass"),
        "# a comment\nlocalhost:6:*:etl:other\nlocalhost:*:shop:etl:a\\:b\\\\c\n*:*:*:*:last\n");
    Map<String, String> postgres = Map.of("url", "jdbc:postgresql://localhost/shop?user=etl");
    Map<String, String> mysql = Map.of("url", "mysql://etl@localhost/shop");
    assertThat(source(postgres)).containsEntry("password", "a:b\\c");

    environment.put("PGPASSFILE", Files.writeString(home.resolve("p"), "*:*:*:etl:named") + "");
    assertThat(source(postgres)).containsEntry("password", "named");
    environment.put("PGPASSWORD", "${not} searched");
    assertThat(source(postgres)).containsEntry("password", "${not} searched");
    assertThat(source(mysql)).doesNotContainKey("password");

    environment.put("MYSQL_PWD", "hush");
    assertThat(
            JobSecrets.of(job(parser(), mysql), engine.setting(Map.of())).parts().get("$.source"))
        .containsEntry("password", "hush");
    assertThat(source(Map.of("url", "jdbc:mysql://localhost/shop?password=own")))
        .doesNotContainKey("password");
  }

  @Test
  void aNamedConnectionGivesItsKeysAndNoMessageQuotesThem() throws IOException {
    Map<String, String> shop = Map.of("connection", "shop");
    Path file = home.resolve("settings/ladle/connections.json");
    environment.putAll(Map.of("XDG_CONFIG_HOME", home + "/settings", "PW", "hush"));
    assertThatThrownBy(() -> source(shop)).hasMessageContaining(file.toString());

    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        """
        {"shop": {"url": "postgres://localhost/shop", "user": "etl", "password": "${env:PW}",
                  "properties": {"a": "1", "b": "2"}},
         "slip": {"url": "postgres://localhost/shop", "pasword": "hush"}}""");
    JobSpec job = job(parser(), Map.of("connection", "shop", "properties", Map.of("b", "3")));
    assertThat(job.source().options().asMap())
        .containsEntry("url", "jdbc:postgresql://localhost/shop")
        .containsEntry("user", "etl")
        .containsEntry("password", "hush")
        .containsEntry("properties", Map.of("a", "1", "b", "3"));
    assertThat(engine.secrets(job).redact("it is hush")).isEqualTo("it is ***");
    assertThat(source(Map.of("connection", "shop", "user", "bo"))).doesNotContainKey("password");

    assertThatThrownBy(() -> source(Map.of("connection", "shopp")))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("did you mean \"shop\"?");
    assertThatThrownBy(() -> source(Map.of("connection", "slip")))
        .hasMessageContaining("did you mean \"password\"?")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() -> source(Map.of("connection", "shop", "url", "jdbc:h2:mem:")))
        .hasMessageContaining("not both");
    environment.put(
        "LADLE_CONNECTIONS",
        Files.writeString(home.resolve("c"), "{\"shop\": {\"password\": hush}}").toString());
    assertThatThrownBy(() -> source(shop))
        .hasMessageContaining("line 1")
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void theUserIsAskedOnlyIfTheServerRefusesTheLogin(String server) {
    try (TestDatabase database = InProcess.database(server)) {
      database.execute("CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
      JobParser asking =
          parser()
              .asking(
                  (prompt, needed) ->
                      Optional.of(database.password()).filter(word -> needed.getAsBoolean()));
      JobSpec job = job(asking, Map.of("url", database.url(), "user", database.user()));
      assertThat(engine.run(job).rowsWritten()).isEqualTo(1);
      assertThat(
              job(asking.withoutChecks(), Map.of("url", "jdbc:h2:mem:")).source().options().asMap())
          .doesNotContainKey("password");
    }
  }
}
