package io.ladle.internal.cli;

import com.google.common.io.MoreFiles;
import io.ladle.JobReader;
import io.ladle.Ladle;
import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The arguments that name a job. */
final class JobFile {

  @Parameters(
      index = "0",
      paramLabel = "JOB.json",
      description = "The job file, or - for standard input.")
  private Path file = Path.of("-");

  @Mixin private JobFlags flags = new JobFlags();

  /** For picocli, which sets the fields. */
  JobFile() {}

  JobFile(Path file) {
    this.file = file;
  }

  /** Reads and checks the whole job. */
  JobSpec parse(Workbench bench) {
    return parse(bench, UnaryOperator.identity());
  }

  /** Reads the job with a reader that is set up in some other way. */
  JobSpec parse(Workbench bench, UnaryOperator<JobReader> setUp) {
    bench.advise(bench.adviceFor(file.toString(), flags.variables()));
    Map<String, Object> json = flags.laidOver(read(file));
    String name = file.toString().equals("-") ? "job" : MoreFiles.getNameWithoutExtension(file);
    return bench
        .read(setUp.apply(bench.reader(flags.variables())), json, name)
        .withOnly(flags.only());
  }

  static Map<String, Object> read(Path file) {
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      return JobReader.keys(in);
    } catch (IOException unreadable) {
      throw new InvalidJobException(
          Ladle.redactor().redact(file.toString()),
          "cannot read the job: " + Ladle.redactor().explain(unreadable).getMessage());
    }
  }
}
