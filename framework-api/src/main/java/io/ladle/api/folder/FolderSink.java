package io.ladle.api.folder;

import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.ReadableSink;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink;
import io.ladle.api.table.TableSink;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The sink named {@code file}, as another sink finds it among the installed ones.
 *
 * @param <P> the plain data of one table's plan
 * @param <R> the plain data of a receipt
 */
public interface FolderSink<P extends Record, R extends Record>
    extends JointSink<P, R>, TableSink, PositionKeeper, ReadableSink {

  /** How a job's files will be written, or nothing if it writes no folder. It changes nothing. */
  Optional<FolderLayout> layout(Options options) throws IOException;

  /** The partitions that hold committed files. A folder with no partitions is one itself. */
  List<FolderPartition> stored(Options options) throws IOException;

  /** The partitions to which publishing these receipts adds files. */
  List<FolderPartition> written(List<R> receipts);
}
