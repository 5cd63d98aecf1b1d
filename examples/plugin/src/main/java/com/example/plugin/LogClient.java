package com.example.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.util.List;

/** Calls the server of logs about one log. Its requests are listed in LogServer.java. */
record LogClient(Options options, String log) {
  static final Option<String> URL =
      Option.text("url", "The server, such as http://localhost:8080")
          .where(
              url -> url.matches("https?://[\\w.:\\[\\]-]+/?"), "an http or https URL with no path")
          .required();
  static final Option<String> TOKEN =
      Option.text("token", "The server's access token").required().secret();
  static final Option<String> LOG =
      Option.text("log", "The log's name")
          .where(
              name -> name.matches("([\\w-]|\\$\\{(table|schema)})+"), "letters, digits, _ and -");

  private static final int TIMEOUT_MILLIS = 60_000;

  /** For the log that the keys name. */
  LogClient(Options options) {
    this(options, options.get(LOG));
  }

  /** The names of the server's logs. */
  static List<String> names(Options options) throws IOException {
    return answer(new LogClient(options, "").open("GET", "logs")).lines().toList();
  }

  /** The number of lines in the log. */
  int size() throws IOException {
    return Integer.parseInt(answer(open("GET", "logs/" + log())));
  }

  /** The log's lines, numbered from 0, up to but not including {@code to}. */
  BoundedLines lines(int from, int to) throws IOException {
    return new BoundedLines(body(open("GET", "logs/" + log() + "/" + from + "/" + to)), 0);
  }

  /** Starts to upload a part of a run. The caller writes its lines, and asks for the answer. */
  HttpURLConnection stage(String run, String part) throws IOException {
    HttpURLConnection request = open("PUT", "runs/" + run + "/" + part);
    request.setDoOutput(true);
    request.setChunkedStreamingMode(0);
    return request;
  }

  /**
   * Appends some of a run's parts to the log and makes a move, if it is not empty, unless that has
   * been done.
   *
   * @return false if another run has moved the position
   */
  boolean commit(String run, String move, List<String> parts) throws IOException {
    return post("runs/" + run + "/" + log, move + "\n" + String.join("\n", parts));
  }

  /** The positions that are kept with the log, a line for each. */
  List<String> positions() throws IOException {
    return answer(open("GET", "positions/" + log)).lines().toList();
  }

  /** Makes a move with no rows, and answers as {@link #commit} does. */
  boolean move(String move) throws IOException {
    return post("positions/" + log, move);
  }

  private boolean post(String path, String body) throws IOException {
    HttpURLConnection request = open("POST", path);
    request.setDoOutput(true);
    request.getOutputStream().write(body.getBytes(UTF_8));
    if (request.getResponseCode() == HttpURLConnection.HTTP_CONFLICT) {
      return false;
    }
    answer(request);
    return true;
  }

  /** Drops a run's parts, bars a later commit, and says whether there was one. */
  boolean end(String run) throws IOException {
    return Boolean.parseBoolean(answer(open("DELETE", "runs/" + run)));
  }

  static String answer(HttpURLConnection request) throws IOException {
    try (InputStream in = body(request)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private HttpURLConnection open(String method, String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection)
            URI.create(options.get(URL)).resolve("/" + path).toURL().openConnection();
    request.setRequestMethod(method);
    request.setRequestProperty("Authorization", "Bearer " + options.get(TOKEN));
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    return request;
  }

  /** A refusal ends the job at once, while an IOException lets a task be tried again. */
  private static InputStream body(HttpURLConnection request) throws IOException {
    if (request.getResponseCode() == HttpURLConnection.HTTP_FORBIDDEN) {
      throw new LadleException("the server of logs refuses the token; check \"token\"");
    }
    return request.getInputStream();
  }
}
