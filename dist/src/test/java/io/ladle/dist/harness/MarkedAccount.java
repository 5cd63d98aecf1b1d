package io.ladle.dist.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** A PostgreSQL account whose password is a marker to search for. */
public final class MarkedAccount implements AutoCloseable {
  private final TestDatabase database;
  private final String password = "marker" + UUID.randomUUID().toString().replace("-", "");

  /** Creates the account, able to read the tables that the database has now. */
  public MarkedAccount(TestDatabase database) {
    this.database = database;
    database.execute(
        "CREATE ROLE %s LOGIN PASSWORD '%s'".formatted(user(), password),
        "GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + user());
  }

  /** The account's name. */
  public String user() {
    return database.name() + "_reader";
  }

  /** The marker. */
  public String password() {
    return password;
  }

  /** The database's URL, with the credentials in it. */
  public String url() {
    String url = database.url();
    return url + (url.contains("?") ? "&" : "?") + "user=" + user() + "&password=" + password;
  }

  /** Those of the files that hold the marker: as it is, in hex, or in Base64 at any alignment. */
  public List<Path> foundIn(List<Path> files) throws IOException {
    List<String> spellings = new ArrayList<>(List.of(password));
    spellings.add(HexFormat.of().formatHex(password.getBytes(UTF_8)));
    for (int start = 0; start < 3; start++) {
      byte[] part = password.substring(start, start + 30).getBytes(UTF_8);
      spellings.add(Base64.getEncoder().encodeToString(part));
    }
    List<Path> found = new ArrayList<>();
    for (Path file : files) {
      try {
        String content = Files.readString(file, StandardCharsets.ISO_8859_1);
        if (spellings.stream().anyMatch(content::contains)) {
          found.add(file);
        }
      } catch (NoSuchFileException e) {
        // A live cluster removed it after the listing.
      }
    }
    return found;
  }

  @Override
  public void close() {
    database.execute("DROP OWNED BY " + user(), "DROP ROLE " + user());
  }
}
