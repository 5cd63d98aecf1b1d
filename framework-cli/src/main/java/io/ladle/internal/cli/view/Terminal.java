package io.ladle.internal.cli.view;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Where a command's words go.
 *
 * @param out its result
 * @param err progress, warnings and errors
 * @param interactive whether {@code err} is a terminal, on which a line can be redrawn
 * @param advice rewords an error or a warning for the command at hand
 */
public record Terminal(
    PrintWriter out, PrintWriter err, boolean interactive, UnaryOperator<String> advice) {
  public Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
    this(out, err, interactive, UnaryOperator.identity());
  }

  /** Writes the one document of {@code --json}. */
  public void json(Object document) {
    write(document, new ObjectMapper().writerWithDefaultPrettyPrinter());
  }

  /** Writes one of several documents, on a line of its own. */
  public void jsonLine(Object document) {
    write(document, new ObjectMapper().writer());
  }

  private void write(Object document, ObjectWriter writer) {
    try {
      out.println(writer.writeValueAsString(document));
    } catch (JsonProcessingException notPlain) {
      throw new UncheckedIOException(notPlain);
    }
  }

  public void warn(List<String> warnings) {
    out.flush();
    warnings.forEach(warning -> err.println("warning: " + Words.lines(advice.apply(warning))));
  }
}
