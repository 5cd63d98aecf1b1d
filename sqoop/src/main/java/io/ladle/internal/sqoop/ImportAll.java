package io.ladle.internal.sqoop;

import io.ladle.api.LadleException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The tool {@code import-all-tables}, which runs a job for each table. Until the last has ended, an
 * empty hidden file stands beside each folder that it has made, so that the same command, run again
 * after a failure or a kill, may make those again.
 */
final class ImportAll {
  private static final String MARK = ".unfinished";

  private final Session session;
  private final Account account;

  ImportAll(Session session, Account account) {
    this.session = session;
    this.account = account;
  }

  void run(List<Arguments> tables) throws IOException {
    if (tables.stream().anyMatch(HiveFlags::nameATable)) {
      runIntoHive(tables);
      return;
    }
    Configuration hadoop = account.configuration();
    List<Path> marks = new ArrayList<>();
    for (Arguments table : tables) {
      Path target = Locations.qualify(ImportFiles.path(table), hadoop);
      FileSystem fs = target.getFileSystem(hadoop);
      Path mark = DataFolder.beside(target).suffix(MARK);
      marks.add(mark);
      if (!fs.exists(DataFolder.locate(fs, target))) {
        create(table, fs, mark);
      } else if (fs.exists(mark) && isAsImported(fs, target)) {
        run(table.with(Map.of("delete-target-dir", "")));
      } else {
        run(table);
      }
    }
    for (Path mark : marks) {
      mark.getFileSystem(hadoop).delete(mark, false);
    }
  }

  /**
   * Hive's tables are appended to, so the same command would give the finished ones their rows
   * twice.
   */
  private void runIntoHive(List<Arguments> tables) throws IOException {
    List<String> done = new ArrayList<>();
    for (Arguments table : tables) {
      try {
        run(table);
      } catch (IOException | LadleException failed) {
        if (!done.isEmpty() && !table.has("hive-overwrite")) {
          session.warn(
              "these tables have their rows; to run this again, add them to --exclude-tables: "
                  + String.join(",", done));
        }
        throw failed;
      }
      done.add(table.require("table"));
    }
  }

  private void create(Arguments table, FileSystem fs, Path mark) throws IOException {
    fs.create(mark).close();
    try {
      run(table);
    } catch (LadleException failed) {
      if (!(failed instanceof UnknownOutcomeException)) {
        fs.delete(mark, false);
      }
      throw failed;
    }
  }

  /** Whether a folder holds the files of one run, and nothing that was added to them. */
  private static boolean isAsImported(FileSystem fs, Path target) throws IOException {
    DataFolder folder = DataFolder.read(fs, target);
    Inventory stored = Inventory.of(fs, folder);
    return folder
            .manifest()
            .filter(last -> last.commit() == 1 || !last.replaces().isEmpty())
            .isPresent()
        && stored.files().size() == stored.intact().size();
  }

  private void run(Arguments table) throws IOException {
    new Import(session, table, account, Optional.empty()).run();
  }
}
