package io.ladle.internal.jdbc;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.ladle.api.option.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The user's file of named connections. No message quotes a value from it. */
record ConnectionFile(Path path) {
  private static final String FORM = "{\"NAME\": {\"url\": \"...\", \"user\": \"...\"}}";

  static ConnectionFile of(Map<String, String> environment) {
    Path home = Path.of(set(environment, "HOME").orElse(System.getProperty("user.home")));
    Path settings =
        set(environment, "XDG_CONFIG_HOME").map(Path::of).orElse(home.resolve(".config"));
    return new ConnectionFile(
        set(environment, "LADLE_CONNECTIONS")
            .map(Path::of)
            .orElse(settings.resolve("ladle/connections.json")));
  }

  private static Optional<String> set(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  /**
   * One connection's keys as they are written. A text in their place stands for the URL.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  Map<?, ?> keys(String name) {
    if (!(read() instanceof Map<?, ?> all)) {
      throw new IllegalArgumentException(path + " must have the form " + FORM);
    }
    Object entry = all.get(name);
    if (entry == null) {
      List<String> names = all.keySet().stream().map(String::valueOf).toList();
      throw new IllegalArgumentException(
          "%s has no connection \"%s\"; %s"
              .formatted(path, name, Suggestions.advice(name, names, "connections")));
    }
    return entry instanceof Map<?, ?> keys ? keys : Map.of(ConnectionKeys.URL.name(), entry);
  }

  private Object read() {
    try (InputStream in = Files.newInputStream(path)) {
      return JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build()
          .readValue(in, Object.class);
    } catch (NoSuchFileException absent) {
      throw new IllegalArgumentException(
          "there is no file of connections; write %s in %s, or name a file in LADLE_CONNECTIONS"
              .formatted(FORM, path));
    } catch (JsonProcessingException broken) {
      JsonLocation at = broken.getLocation();
      throw new IllegalArgumentException(
          path
              + " has broken JSON or a repeated key"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
    } catch (IOException unreadable) {
      throw new IllegalArgumentException("cannot read " + path + "; check that it is your file");
    }
  }
}
