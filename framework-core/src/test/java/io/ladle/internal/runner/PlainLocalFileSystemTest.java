package io.ladle.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainLocalFileSystemTest {
  @TempDir File folder;

  /** A run is fenced by the rename of its folder, which one of its tasks may be writing to. */
  @Test
  void aNewFileDoesNotBringBackAFolderThatIsRenamedJustBeforeItIsMade() throws IOException {
    File open = new File(folder, "open");
    File closed = new File(folder, "closed");
    assertThat(open.mkdir()).isTrue();
    Path fencedWhenUsed =
        new Path(open.getPath(), "flag") {
          private static final long serialVersionUID = 1L;

          @Override
          public URI toUri() {
            assertThat(closed.exists() || open.renameTo(closed)).isTrue();
            return super.toUri();
          }
        };

    try (FileSystem fs = new PlainLocalFileSystem()) {
      fs.initialize(URI.create("file:///"), new Configuration(false));
      assertThatThrownBy(
              () -> fs.createNonRecursive(fencedWhenUsed, true, 512, (short) 1, 512, null).close())
          .isInstanceOf(FileNotFoundException.class);
    }
    assertThat(folder.list()).containsExactly("closed");
  }
}
