package io.ladle.dist.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands before {@link Minio} on loopback, notes each request, and lets a test decide its fate. */
public final class S3Proxy implements AutoCloseable {
  /** What becomes of a request. */
  public enum Fate {
    PASS,
    /** The store never sees it, and the client does not try again. */
    REFUSE,
    /** The store acts on it, and the connection then breaks. */
    LOSE_REPLY,
    /** A failed condition is reported as a success, as by a store that ignores conditions. */
    IGNORE_CONDITION
  }

  /** One request. Its headers' names are in lower case. */
  public record Request(String method, String target, Map<String, String> headers) {
    public boolean changes() {
      return !method.equals("GET") && !method.equals("HEAD");
    }

    public boolean isPart() {
      return target.contains("partNumber=");
    }

    public boolean completes() {
      return method.equals("POST") && target.contains("uploadId=");
    }

    public boolean puts(String ending) {
      return method.equals("PUT") && target.endsWith(ending);
    }

    /** The bytes of its content, without the signatures between them. */
    public long bytes() {
      return Long.parseLong(
          headers.getOrDefault(
              "x-amz-decoded-content-length", headers.getOrDefault("content-length", "0")));
    }

    @Override
    public String toString() {
      return method + " " + target;
    }
  }

  /** Decides a request's fate, and may first hold it. */
  @FunctionalInterface
  public interface Rule {
    /** Is given the request's number, from 0 since the rule was set. */
    Fate decide(int number, Request request) throws Exception;
  }

  private record Watch(Rule rule, List<Request> seen) {}

  private final int upstream;
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile Watch watch = new Watch((number, request) -> Fate.PASS, new ArrayList<>());

  public S3Proxy(Minio minio) throws IOException {
    upstream = minio.port();
    listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            threads.submit(() -> serve(client));
          }
        });
  }

  public String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Sets the rule, and returns the list that gets the requests from now on. */
  public List<Request> follow(Rule rule) {
    watch = new Watch(rule, new CopyOnWriteArrayList<>());
    return watch.seen();
  }

  /** Lets all requests pass. */
  public List<Request> open() {
    return follow((number, request) -> Fate.PASS);
  }

  private boolean serve(Socket client) throws Exception {
    try (client) {
      client.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(client.getInputStream());
      OutputStream out = client.getOutputStream();
      String first = line(in);
      StringBuilder head = new StringBuilder(first + "\r\n");
      Map<String, String> headers = new HashMap<>();
      for (String line = line(in); !line.isEmpty(); line = line(in)) {
        String name = line.substring(0, line.indexOf(':')).toLowerCase(Locale.ROOT);
        headers.put(name, line.substring(name.length() + 1).strip());
        head.append(name.matches("expect|connection") ? "" : line + "\r\n");
      }
      if (headers.containsKey("expect")) {
        out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      }
      byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
      Request request = new Request(first.split(" ")[0], first.split(" ")[1], headers);
      Watch now = watch;
      int number;
      synchronized (now) {
        number = now.seen().size();
        now.seen().add(request);
      }
      Fate fate = now.rule().decide(number, request);
      byte[] reply = fate == Fate.REFUSE ? status("403 Forbidden") : ask(head, body);
      if (fate == Fate.IGNORE_CONDITION
          && new String(reply, ISO_8859_1).startsWith("HTTP/1.1 412")) {
        reply = status("200 OK");
      }
      if (fate != Fate.LOSE_REPLY) {
        out.write(reply);
      }
      return true;
    }
  }

  private byte[] ask(CharSequence head, byte[] body) throws IOException {
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    request.writeBytes((head + "Connection: close\r\n\r\n").getBytes(ISO_8859_1));
    request.writeBytes(body);
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    try (Socket store = new Socket(InetAddress.getLoopbackAddress(), upstream)) {
      store.setTcpNoDelay(true);
      request.writeTo(store.getOutputStream());
      store.getInputStream().transferTo(reply);
    } catch (SocketException reset) {
      // The store refuses a conditional put unread, and so resets the connection after its reply.
      // Without that reply the client would ask again, and shift the numbers of later requests.
      if (reply.size() == 0) {
        throw reset;
      }
    }
    return reply.toByteArray();
  }

  private static byte[] status(String status) {
    return ("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        .getBytes(ISO_8859_1);
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
