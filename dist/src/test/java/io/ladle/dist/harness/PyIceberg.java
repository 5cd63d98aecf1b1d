package io.ladle.dist.harness;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.List;

/** Iceberg's Python library, which shares no code with the one that Ladle uses. */
public final class PyIceberg {
  private PyIceberg() {}

  /** The rows of each of some versions of tables, by their metadata files, as Python's texts. */
  public static List<List<List<String>>> read(List<Path> versions) throws Exception {
    String[] arguments = versions.stream().map(Path::toString).toArray(String[]::new);
    String json =
        new Command(Neighbour.FOLDER, arguments)
            .under(Neighbour.program("pyiceberg"), "read_iceberg.py")
            .with("AWS_EC2_METADATA_DISABLED", true)
            .run()
            .succeeded()
            .out();
    return new ObjectMapper().readValue(json, new TypeReference<>() {});
  }
}
