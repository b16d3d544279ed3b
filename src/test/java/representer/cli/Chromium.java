package representer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import representer.model.internal.Json;

/** Headless Chromium, driven by the DevTools protocol over pipes. It can resolve no host. */
final class Chromium implements AutoCloseable {
  /** The protocol is on descriptors 3 and 4, which only a shell can give a process. */
  private static final String START =
      "exec \"${CHROMIUM:-chromium}\" --headless --no-sandbox --remote-debugging-pipe"
          + " --disable-background-networking --no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND'"
          + " --user-data-dir=\"$1\" 3<&0 4>&1 1>&2";

  /** What a page asked for, itself included, and the value of a script run once it had loaded. */
  record Visit(List<String> requests, JsonObject value) {}

  private final Process process;
  private final List<JsonObject> events = new ArrayList<>();
  private String session = "";
  private int id;

  Chromium(Path profile) throws IOException {
    process =
        new ProcessBuilder("sh", "-c", START, "sh", profile.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    String target =
        call("Target.createTarget", Map.of("url", "about:blank")).get("targetId").getAsString();
    session =
        call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
            .get("sessionId")
            .getAsString();
    call("Page.enable", Map.of());
    call("Network.enable", Map.of());
    // A page must be harmless even without its own policy.
    call("Page.setBypassCSP", Map.of("enabled", true));
  }

  Visit visit(Path page, int width, String script) throws IOException {
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    events.clear();
    call("Page.navigate", Map.of("url", page.toUri().toString()));
    while (named("Page.loadEventFired").isEmpty()) {
      events.add(read());
    }
    JsonObject result =
        call("Runtime.evaluate", Map.of("expression", script, "returnByValue", true));
    return new Visit(
        named("Network.requestWillBeSent").stream()
            .map(event -> event.getAsJsonObject("request").get("url").getAsString())
            .toList(),
        result.getAsJsonObject("result").getAsJsonObject("value"));
  }

  private List<JsonObject> named(String method) {
    return events.stream()
        .filter(event -> event.has("method") && event.get("method").getAsString().equals(method))
        .map(event -> event.getAsJsonObject("params"))
        .toList();
  }

  private JsonObject call(String method, Map<String, Object> params) throws IOException {
    JsonObject message =
        Json.GSON
            .toJsonTree(Map.of("id", ++id, "method", method, "params", params))
            .getAsJsonObject();
    if (!session.isEmpty()) {
      message.addProperty("sessionId", session);
    }
    process.getOutputStream().write((message + "\0").getBytes(UTF_8));
    process.getOutputStream().flush();
    while (true) {
      JsonObject reply = read();
      if (reply.has("error")) {
        throw new IOException(method + ": " + reply);
      } else if (reply.has("id")) {
        return reply.getAsJsonObject("result");
      }
      events.add(reply);
    }
  }

  private JsonObject read() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int b = process.getInputStream().read(); b != 0; b = process.getInputStream().read()) {
      if (b < 0) {
        throw new EOFException(
            "Chromium has ended: install it as chromium, or name it in $CHROMIUM");
      }
      bytes.write(b);
    }
    return Json.GSON.fromJson(bytes.toString(UTF_8), JsonObject.class);
  }

  /** Chromium ends when its pipe does. */
  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
