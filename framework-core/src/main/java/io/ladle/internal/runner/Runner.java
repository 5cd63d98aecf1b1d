package io.ladle.internal.runner;

import io.ladle.internal.task.WorkFolder;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.mapreduce.Job;

/** One run's place to run. Closing it removes what the run kept there. */
public sealed interface Runner extends Closeable permits LocalRunner, ClusterRunner {

  WorkFolder work();

  /** Submits the job, whose formats and splits are set. */
  void submit(Job job) throws IOException, InterruptedException, ClassNotFoundException;

  /** How long to wait between two looks at the job. */
  Duration pollInterval();

  /** Ends the job, once the run's cancellation has been given. */
  void kill(Job job) throws IOException;
}
