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

/** Calls the server of logs, whose requests are listed in LogServer.java. */
record LogClient(Options options) {
  private static final Option<String> URL =
      Option.text("url", "The server, such as http://localhost:8080")
          .where(
              url -> url.matches("https?://[\\w.:\\[\\]-]+/?"), "an http or https URL with no path")
          .required();
  private static final Option<String> TOKEN =
      Option.text("token", "The server's access token").required().secret();
  private static final Option<String> LOG =
      Option.text("log", "The log's name")
          .where(name -> name.matches("[\\w-]+"), "letters, digits, _ and -")
          .required();

  static final List<Option<?>> OPTIONS = List.of(URL, TOKEN, LOG);

  private static final int TIMEOUT_MILLIS = 60_000;

  String log() {
    return options.get(LOG);
  }

  /** The number of lines in the log. */
  int size() throws IOException {
    return Integer.parseInt(answer(open("GET", "logs/" + log())));
  }

  /** The log's lines, numbered from 0, up to but not including {@code to}. */
  Lines lines(int from, int to) throws IOException {
    return new Lines(body(open("GET", "logs/" + log() + "/" + from + "/" + to)), 0);
  }

  /** Starts to upload a part of a run. The caller writes its lines, and asks for the answer. */
  HttpURLConnection stage(String run, String part) throws IOException {
    HttpURLConnection request = open("PUT", "runs/" + run + "/" + part);
    request.setDoOutput(true);
    request.setChunkedStreamingMode(0);
    return request;
  }

  /** Appends some of a run's parts to the log, unless that has been done. */
  void commit(String run, List<String> parts) throws IOException {
    HttpURLConnection request = open("POST", "runs/" + run + "/" + log());
    request.setDoOutput(true);
    request.getOutputStream().write(String.join("\n", parts).getBytes(UTF_8));
    answer(request);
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
