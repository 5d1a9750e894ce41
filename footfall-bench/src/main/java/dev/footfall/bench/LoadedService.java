package dev.footfall.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The field suite's Jetty service, and one client on loopback that asks as fast as it answers. */
final class LoadedService implements AutoCloseable {
  private static final List<String> PATHS = List.of("plain", "deep", "alloc", "plain");
  private static final String LENGTH = "Content-Length: ";
  private static final int USUAL_THREADS = 8;
  private static final Duration WARM_UP = Duration.ofSeconds(20);

  private final Process process;
  private final int port;

  private LoadedService(Process process, int port) {
    this.process = process;
    this.port = port;
  }

  /** Returns once its hot code is compiled. */
  static LoadedService start(Bench bench) throws IOException {
    return start(bench, USUAL_THREADS);
  }

  /** With a pool that keeps this many threads, which take turns. */
  static LoadedService start(Bench bench, int threads) throws IOException {
    String jars = bench.installed("field-jars") + "/*";
    bench.run(
        Bench.jdkTool("javac"), "-cp", jars, "-d", "service", bench.fixture("field/Service.java"));
    Path portFile = bench.work().resolve("service.port");
    Files.deleteIfExists(portFile);
    Process process =
        bench.start(
            Bench.jdkTool("java"),
            List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"),
            List.of("-XX:+EnableDynamicAgentLoading", "-cp", jars + ":service"),
            List.of("-Dthreads=" + threads, "Service", portFile));
    try {
      Bench.awaitWhileAlive(process, () -> portFile.toFile().length() > 0);
      LoadedService service =
          new LoadedService(process, Integer.parseInt(Files.readString(portFile).strip()));
      service.load(WARM_UP);
      return service;
    } catch (IOException | RuntimeException e) {
      process.destroyForcibly();
      throw e;
    }
  }

  long pid() {
    return process.pid();
  }

  double cpuSeconds() {
    return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
  }

  /** Returns the service's CPU seconds for each request. */
  double load(Duration length) throws IOException {
    return load(length, PATHS);
  }

  /** As {@link #load(Duration)}, asking for these paths in turn. */
  double load(Duration length, List<String> paths) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      BufferedReader answers = answersOn(socket);
      double before = cpuSeconds();
      long end = System.nanoTime() + length.toNanos();
      int requests = 0;
      for (; System.nanoTime() < end; requests++) {
        ask(socket, answers, target(paths, requests));
      }
      return (cpuSeconds() - before) / requests;
    }
  }

  /** Sends so many requests to a service that {@code launcher} is starting, and then ends both. */
  static void askAndStop(Process launcher, Path portFile, int requests) throws IOException {
    Bench.awaitWhileAlive(launcher, () -> portFile.toFile().length() > 0);
    int port = Integer.parseInt(Files.readString(portFile).strip());
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      BufferedReader answers = answersOn(socket);
      for (int i = 0; i < requests; i++) {
        ask(socket, answers, target(PATHS, i));
      }
      ask(socket, answers, "stop");
    } catch (IOException e) {
      launcher.destroy();
      throw e;
    }
    launcher.onExit().join();
  }

  private static BufferedReader answersOn(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
  }

  private static String target(List<String> paths, int request) {
    return paths.get(request % paths.size()) + "?key=" + request * 37L % 19_000;
  }

  private static void ask(Socket socket, BufferedReader answers, String target) throws IOException {
    String request = "GET /" + target + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(ISO_8859_1));
    skipAnswer(answers);
  }

  private static void skipAnswer(BufferedReader answers) throws IOException {
    String status = answers.readLine();
    if (!"HTTP/1.1 200 OK".equals(status)) {
      throw new IOException("the service answered " + status);
    }
    long length = 0;
    for (String line = answers.readLine(); !line.isEmpty(); line = answers.readLine()) {
      if (line.startsWith(LENGTH)) {
        length = Long.parseLong(line.substring(LENGTH.length()));
      }
    }
    if (answers.skip(length) != length) {
      throw new IOException("the service's answer is cut short");
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
