package io.ladle.internal.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.Ladle;
import io.ladle.api.InvalidJobException;
import io.ladle.internal.cli.view.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The file of {@code --save}. */
record SavedJob(Path path) {
  /** Refuses to replace anything but a job. */
  SavedJob {
    if (path.toString().equals("-") || (Files.exists(path) && !isJob(path))) {
      throw new InvalidJobException(
          "--save",
          "will not write over " + path + ", which is no job's file; choose another name");
    }
  }

  private static boolean isJob(Path path) {
    try {
      return Files.isRegularFile(path)
          && (Files.size(path) == 0
              || JobFile.read(path).keySet().containsAll(List.of("source", "sink")));
    } catch (IOException | InvalidJobException other) {
      return false;
    }
  }

  /** Writes a job without its passwords, and says so if it had any. */
  void write(Map<String, Object> job, Terminal terminal) {
    Map<?, ?> open = withoutSecrets(job);
    try {
      String json = new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(open);
      Files.writeString(path, json.replaceAll("(?m)^( *\"[^\"]*\") : ", "$1: ") + "\n");
    } catch (IOException failed) {
      throw new InvalidJobException(
          "--save", "cannot write the job: " + Ladle.redactor().explain(failed).getMessage());
    }
    if (!open.equals(job)) {
      terminal
          .err()
          .println(
              path
                  + " holds no password. A run takes it from PGPASSWORD, ~/.pgpass, MYSQL_PWD or a prompt;"
                  + " or add \"password\": \"${env:NAME}\" to the job.");
    }
  }

  private static Map<?, ?> withoutSecrets(Map<?, ?> keys) {
    Map<Object, Object> open = new LinkedHashMap<>();
    keys.forEach(
        (key, value) -> {
          if (value instanceof Map<?, ?> group) {
            open.put(key, key.equals("types") ? group : withoutSecrets(group));
          } else if (key.equals("url")) {
            open.put(key, new Place(value.toString()).withoutSecrets());
          } else if (!Place.isSecret(key.toString(), value)) {
            open.put(key, value);
          }
        });
    return open;
  }
}
