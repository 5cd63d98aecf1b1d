package io.ladle.internal.iceberg.catalog;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.LockManager;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.hadoop.HadoopTableOperations;

/** Iceberg's Hadoop catalog, whose commit on a local disk can never replace another writer's. */
final class FolderCatalog extends HadoopCatalog {
  private final TableStorage storage;

  FolderCatalog(TableStorage storage) {
    this.storage = storage;
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    Path location = new Path(defaultWarehouseLocation(table));
    return new HadoopTableOperations(location, storage, getConf(), new NoLock()) {
      @Override
      protected FileSystem getFileSystem(Path path, Configuration configuration) {
        FileSystem fs = storage.fs(path);
        return fs instanceof LocalFileSystem local ? new Linking(local) : fs;
      }
    };
  }

  /** A rename replaces a file that came a moment before. A hard link does not. */
  private static final class Linking extends FilterFileSystem {
    private final LocalFileSystem local;

    Linking(LocalFileSystem local) {
      super(local);
      this.local = local;
      setConf(local.getConf());
    }

    @Override
    public boolean rename(Path source, Path target) throws IOException {
      try {
        Files.createLink(local.pathToFile(target).toPath(), local.pathToFile(source).toPath());
      } catch (FileAlreadyExistsException overtaken) {
        return false;
      }
      local.delete(source, false);
      return true;
    }
  }

  /** The rename alone decides. */
  private static final class NoLock implements LockManager {
    @Override
    public boolean acquire(String entity, String owner) {
      return true;
    }

    @Override
    public boolean release(String entity, String owner) {
      return true;
    }

    @Override
    public void initialize(Map<String, String> properties) {}

    @Override
    public void close() {}
  }
}
