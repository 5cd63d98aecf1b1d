package io.ladle.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

/** How a command ended, and what it printed. */
public record Outcome(int exit, String out, String err) {
  /** Asserts that the exit code is 0. */
  public Outcome succeeded() {
    return exited(0);
  }

  /** Asserts the exit code. */
  public Outcome exited(int expected) {
    assertThat(exit).as("exit code, after printing:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Standard output, which must be one JSON document and nothing else. */
  public JsonNode json() throws JsonProcessingException {
    return new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(out);
  }
}
