package io.ladle.internal.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ladle.api.connector.Lease;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Interrupts a publish before each of its changes to the file system in turn. */
@Tag("slow")
@ParameterizedClass
@CsvSource({
  "CREATE, UNIQUE, '', true",
  "CREATE, HADOOP, k=a/, true",
  "APPEND, UNIQUE, k=a/, true",
  "APPEND, HADOOP, '', true",
  "OVERWRITE, UNIQUE, '', true",
  "OVERWRITE, HADOOP, '', false",
  "OVERWRITE, HADOOP, k=a/, true",
  "MERGE, UNIQUE, k=a/, true"
})
class RecoveryTest {

  private static final MortalFileSystem.Event DEATH =
      () -> {
        throw new MortalFileSystem.Death();
      };

  @Parameter(0)
  FolderMode mode;

  @Parameter(1)
  FileNames names;

  @Parameter(2)
  String partition;

  /** Whether the target can be renamed, as a mount point cannot. */
  @Parameter(3)
  boolean movable;

  @TempDir java.nio.file.Path folder;

  private FileSystem disk;
  private Path target;
  private int count;

  /** A run whose tasks have finished. */
  private record Staged(Path root, FileWritePlan plan, List<FileSink.Written> files, Lease lease) {}

  private Staged stage(FolderMode how, String... contents) throws IOException {
    String id = "%016d".formatted(++count);
    Path root =
        movable || !disk.exists(target)
            ? Workspace.root(disk, target, id)
            : new Path(target, DataFolder.WORKSPACE + id);
    Workspace run = new Workspace(disk, root);
    Lease lease = run.begin(target);
    List<FileSink.Written> files = new ArrayList<>();
    for (String content : contents) {
      run.write(run.open(content), content.getBytes(UTF_8), false);
      String name = partition + DataFolder.partName(files.size(), id, OptionalInt.empty(), "");
      files.add(new FileSink.Written(content, name, content.length(), 1));
    }
    List<Manifest.Field> columns =
        Stream.of("k", "v")
            .map(name -> Manifest.Field.of(new Column(name, DataType.STRING)))
            .toList();
    Manifest.Table table =
        new Manifest.Table(
            "text", Map.of(), columns, List.of(), partition.isEmpty() ? List.of() : List.of("k"));
    FileWritePlan plan =
        new FileWritePlan(
            target.toString(),
            root.toString(),
            how,
            names,
            false,
            table,
            TargetRules.basis(disk, DataFolder.read(disk, target)),
            Terms.PLAIN);
    return new Staged(root, plan, files, lease);
  }

  private void publish(FileSystem fs, Staged run) throws IOException {
    TargetRules rules = new TargetRules(new Formats(Extensions.of()));
    new FolderPublisher(new Workspace(fs, run.root()), target, run.plan(), rules, Optional.empty())
        .publish(run.files());
  }

  private void land(FolderMode how, String... contents) throws IOException {
    Staged run = stage(how, contents);
    publish(disk, run);
    run.lease().close();
    new Recovery(disk, target).sweep();
  }

  /** A fresh target with any old data, and a run that is about to publish there. */
  private Staged begin() throws IOException {
    disk = new MortalFileSystem(Integer.MAX_VALUE, DEATH);
    target = new Path(folder.resolve(count + "/out").toUri());
    if (mode != FolderMode.CREATE) {
      land(FolderMode.CREATE, "old1", "old2", "old3");
      Files.writeString(Locations.local(target).resolve("_notes"), "mine");
    }
    return stage(mode, "new1", "new2");
  }

  private List<String> before() {
    return mode == FolderMode.CREATE ? List.of() : List.of("old1", "old2", "old3");
  }

  private List<String> after() {
    return mode == FolderMode.APPEND
        ? List.of("new1", "new2", "old1", "old2", "old3")
        : List.of("new1", "new2");
  }

  private boolean dies(int changes, Staged run) throws IOException {
    try {
      publish(new MortalFileSystem(changes, DEATH), run);
      return false;
    } catch (MortalFileSystem.Death expected) {
      return true;
    }
  }

  private List<String> seenByLadle() throws IOException {
    List<String> contents = new ArrayList<>();
    for (FileStatus file : DataFolder.read(disk, target).committed(disk).values()) {
      contents.add(Files.readString(java.nio.file.Path.of(file.getPath().toUri())));
    }
    return contents.stream().sorted().toList();
  }

  /** A reader that only lists the folder finds all that Ladle does, or nothing. */
  private void assertNoMix(List<String> seen) throws IOException {
    if (movable && mode != FolderMode.APPEND && disk.exists(target)) {
      List<String> listed = new ArrayList<>();
      java.nio.file.Path root = Locations.local(target);
      try (Stream<java.nio.file.Path> paths = Files.walk(root)) {
        for (java.nio.file.Path file : paths.filter(Files::isRegularFile).toList()) {
          if (!("/" + root.relativize(file)).matches(".*/[_.].*")) {
            listed.add(Files.readString(file));
          }
        }
      }
      assertThat(listed).containsExactlyInAnyOrderElementsOf(seen);
    }
  }

  /** The contents of all files in and beside the target, but its manifest and marker. */
  private List<String> onDisk() throws IOException {
    if (mode != FolderMode.CREATE) {
      assertThat(Locations.local(target).resolve("_notes")).hasContent("mine");
    }
    List<String> contents = new ArrayList<>();
    try (Stream<java.nio.file.Path> paths =
        Files.walk(java.nio.file.Path.of(target.getParent().toUri()))) {
      for (java.nio.file.Path file : paths.filter(Files::isRegularFile).toList()) {
        String name = file.getFileName().toString();
        if (!name.startsWith("_")) {
          assertThat(name).startsWith(names == FileNames.HADOOP ? "part-m-" : "part-0");
          contents.add(Files.readString(file));
        }
      }
    }
    return contents.stream().sorted().toList();
  }

  @Test
  void afterADeathTheTargetIsWhollyOldOrNewAndCleanupLeavesItSo() throws IOException {
    Set<List<String>> outcomes = new HashSet<>();
    Staged run = begin();
    for (int changes = 0; dies(changes, run); changes++, run = begin()) {
      List<String> seen = seenByLadle();
      outcomes.add(seen);
      assertNoMix(seen);
      run.lease().close();
      sweepDespiteDeaths(seen);
      assertThat(onDisk()).isEqualTo(seen);
    }
    assertThat(outcomes).containsExactlyInAnyOrder(before(), after());
  }

  private void sweepDespiteDeaths(List<String> seen) throws IOException {
    for (int changes = 0; !Workspace.all(disk, target).isEmpty(); changes++) {
      try {
        new Recovery(new MortalFileSystem(changes, DEATH), target).sweep();
      } catch (MortalFileSystem.Death expected) {
        assertThat(seenByLadle()).isEqualTo(seen);
        assertNoMix(seen);
      }
    }
  }

  @Test
  void aPublishThatIsStartedAgainLandsOnce() throws IOException {
    Staged run = begin();
    for (int changes = 0; dies(changes, run); changes++, run = begin()) {
      publish(disk, run);
      publish(disk, run);
      run.lease().close();
      new Recovery(disk, target).sweep();
      assertThat(onDisk()).isEqualTo(after());
    }
  }

  @Test
  void theNextRunResolvesADeadOneAndLands() throws IOException {
    Staged run = begin();
    for (int changes = 0; dies(changes, run); changes++, run = begin()) {
      List<String> expected = new ArrayList<>(seenByLadle());
      expected.add("later");
      run.lease().close();
      land(FolderMode.APPEND, "later");
      assertThat(onDisk()).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void aPublisherThatWakesAfterItWasResolvedChangesNothing() throws IOException {
    for (int changes = 0; ; changes++) {
      Staged run = begin();
      List<String> expected = new ArrayList<>();
      MortalFileSystem stalling =
          new MortalFileSystem(
              changes,
              () -> {
                boolean committed =
                    new Recovery(disk, target).resolve(new Workspace(disk, run.root()));
                expected.addAll(committed ? after() : before());
                expected.add("later");
                land(FolderMode.APPEND, "later");
              });
      Throwable refusal = catchThrowable(() -> publish(stalling, run));
      if (!stalling.struck()) {
        assertThat(refusal).isNull();
        return;
      }
      run.lease().close();
      new Recovery(disk, target).sweep();
      assertThat(onDisk()).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void aRunThatWasStagingMeanwhileStillLands() throws IOException {
    Staged run = begin();
    for (int changes = 0; ; changes++, run = begin()) {
      Staged other = stage(FolderMode.APPEND, "later");
      boolean died = dies(changes, run);
      List<String> expected = new ArrayList<>(seenByLadle());
      expected.add("later");
      run.lease().close();
      publish(disk, other);
      other.lease().close();
      new Recovery(disk, target).sweep();
      assertThat(onDisk()).containsExactlyInAnyOrderElementsOf(expected);
      if (!died) {
        return;
      }
    }
  }

  @Test
  void cleanupLeavesALiveRunAlone() throws IOException {
    Staged run = begin();

    assertThat(new Recovery(disk, target).sweep()).singleElement().asString().contains("alone");
    publish(disk, run);
    assertThat(seenByLadle()).isEqualTo(after());
  }
}
