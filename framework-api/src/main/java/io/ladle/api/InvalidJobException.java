package io.ladle.api;

import java.util.List;
import java.util.stream.Collectors;

/** The job is wrong as written, and nothing was started. */
public final class InvalidJobException extends LadleException {
  private static final long serialVersionUID = 1L;

  private final Problem[] problems;

  public InvalidJobException(List<Problem> problems) {
    super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
    this.problems = problems.toArray(Problem[]::new);
  }

  public InvalidJobException(String path, String message) {
    this(List.of(new Problem(path, message)));
  }

  /** Every fault that was found. */
  public List<Problem> problems() {
    return List.of(problems);
  }
}
