package org.apache.iceberg.rest;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.util.Pair;

/** Iceberg's own REST server on loopback, in the package that can reach its routes. */
public final class RestServer implements Closeable {
  public static final String TOKEN = "bearer-of-the-tests";
  private static final ObjectMapper JSON = RESTObjectMapper.mapper();

  private final RESTCatalogAdapter adapter;
  private final HttpServer server;
  private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

  /** Stands between a client and one commit. */
  @FunctionalInterface
  public interface Fault {
    /** Runs the commit or not, and gives the HTTP status of the reply. */
    int around(Callable<?> commit) throws Exception;
  }

  public RestServer(Catalog tables) throws IOException {
    adapter = new RESTCatalogAdapter(tables);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  public String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void atNextCommit(Fault fault) {
    faults.add(fault);
  }

  private void serve(HttpExchange exchange) throws IOException {
    ErrorResponse.Builder error = ErrorResponse.builder();
    Object reply;
    try {
      reply = answer(exchange, error);
    } catch (Exception e) {
      RESTCatalogAdapter.configureResponseFromException(e, error);
      reply = error.build();
    }
    int status = reply instanceof ErrorResponse failed ? failed.code() : reply == null ? 204 : 200;
    try (exchange) {
      if (reply == null || exchange.getRequestMethod().equals("HEAD")) {
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, -1);
      } else {
        byte[] body = JSON.writeValueAsBytes(reply);
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Object answer(HttpExchange exchange, ErrorResponse.Builder error) throws Exception {
    String given = exchange.getRequestHeaders().getFirst("Authorization");
    if (!("Bearer " + TOKEN).equals(given)) {
      return error.responseCode(401).withType("Refused").withMessage("unknown: " + given).build();
    }
    HTTPRequest.HTTPMethod method = HTTPRequest.HTTPMethod.valueOf(exchange.getRequestMethod());
    String path = exchange.getRequestURI().getRawPath().substring(1);
    Pair<Route, Map<String, String>> route = Route.from(method, path);
    Class<?> type = route.first().requestClass();
    Object body = type == null ? null : JSON.readValue(exchange.getRequestBody(), type);
    HTTPRequest request = adapter.buildRequest(method, path, Map.of(), Map.of(), body);
    Callable<Object> call =
        () ->
            adapter.handleRequest(
                route.first(), route.second(), request, route.first().responseClass(), none -> {});
    Fault fault = route.first() == Route.UPDATE_TABLE ? faults.poll() : null;
    return fault == null
        ? call.call()
        : error.responseCode(fault.around(call)).withType("Fault").withMessage("a fault").build();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
