package io.ladle.internal.file.sink;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PublishContext;
import java.io.IOException;
import java.util.List;

/** The protocol by which runs change one target. */
interface Committer {
  /** Resolves dead runs, so that the target can be planned for. */
  void recover() throws IOException;

  /** Makes a run known, and returns what shows others that it is alive. */
  Lease begin(FileWritePlan plan) throws IOException;

  /** Makes a run's files count, at one commit point. It is safe to repeat. */
  void publish(FileWritePlan plan, List<FileSink.Written> files, PublishContext context)
      throws IOException;

  /** Ends a run's power to publish, removes what it left, and says whether it had published. */
  boolean settle(FileWritePlan plan, Context context) throws IOException;

  /** Settles the dead runs, and says what it did with each run. */
  List<String> sweep() throws IOException;
}
