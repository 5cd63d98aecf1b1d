package io.ladle.internal.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.connector.Lease;
import io.ladle.api.connector.RunIds;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.format.delimited.CsvFormat;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.RunContext;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Interrupts the publish of a single file before each of its changes in turn. */
class FilePublisherTest {

  private static final MortalFileSystem.Event DEATH =
      () -> {
        throw new MortalFileSystem.Death();
      };

  @TempDir java.nio.file.Path folder;

  @ParameterizedTest
  @CsvSource({
    "CREATE, '', v/a/, v/a/",
    "OVERWRITE, v/old/, v/a/ b/, v/a/b/",
    "APPEND, v/old/, a/ b/, v/old/a/b/"
  })
  void theFileIsOldOrNewAndASecondTryLandsTheRowsOnce(
      FolderMode mode, String before, String parts, String after) throws IOException {
    FileSystem disk = new MortalFileSystem(Integer.MAX_VALUE, DEATH);
    Configuration configuration = new Configuration(false);
    boolean struck = true;
    for (int step = 0; struck; step++) {
      java.nio.file.Path file = Files.createDirectory(folder.resolve("" + step)).resolve("f.csv");
      if (!before.isEmpty()) {
        Files.writeString(file, before.replace('/', '\n'));
      }
      Path target = new Path(file.toUri());
      Path root = new Path(DataFolder.beside(target), DataFolder.WORKSPACE + RunIds.next());
      Workspace run = new Workspace(disk, root);
      Lease lease = run.begin(target);
      List<FileSink.Written> written = new ArrayList<>();
      for (String part : parts.split(" ", -1)) {
        String name = "part" + written.size();
        run.write(run.open(name), part.replace('/', '\n').getBytes(UTF_8), false);
        written.add(new FileSink.Written(name, name, part.length(), 1));
      }
      List<Manifest.Field> columns = List.of(Manifest.Field.of(new Column("v", DataType.STRING)));
      Manifest.Table table = new Manifest.Table("csv", Map.of(), columns, List.of(), List.of());
      FileWritePlan plan =
          new FileWritePlan(
              target.toString(),
              root.toString(),
              mode,
              FileNames.UNIQUE,
              false,
              table,
              "",
              Terms.PLAIN,
              TargetKind.FILE,
              0,
              Map.of());
      SingleFile single =
          new SingleFile(
              configuration,
              target,
              new CsvFormat(),
              Options.of(Map.of("mode", Option.spelling(mode))));

      MortalFileSystem mortal = new MortalFileSystem(step / 2, DEATH);
      try {
        new FilePublisher(new Workspace(mortal, root), single, plan)
            .publish(written, RunContext.start(false, Set.of(), new Cancellation()));
        struck = false;
      } catch (MortalFileSystem.Death death) {
        assertThat(content(file)).isIn(before, after);
      }
      boolean triesAgain = step % 2 == 1;
      if (triesAgain) {
        new FilePublisher(run, single, plan)
            .publish(written, RunContext.start(false, Set.of(), new Cancellation()));
      }
      boolean committed = new Recovery(disk, target).resolve(run);
      lease.close();
      new Recovery(disk, target).sweep();

      assertThat(committed || !triesAgain).isTrue();
      assertThat(content(file)).isEqualTo(committed ? after : before);
      assertThat(folder.resolve("" + step).toFile().list()).isSubsetOf("f.csv");
    }
  }

  private static String content(java.nio.file.Path file) throws IOException {
    return Files.exists(file) ? Files.readString(file).replace('\n', '/') : "";
  }
}
