package dev.footfall.internal.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.Warning;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that misbehave, all on loopback. */
@Timeout(60)
class DebuginfodTest {
  private static final Path PROGRAM = Project.root().resolve("examples/recording/wordcount");
  private static final String ID = Objects.requireNonNull(ElfFile.open(PROGRAM).buildId());
  private static final String OTHER_ID = "ab".repeat(20);

  private interface Answer {
    void send(OutputStream out) throws IOException, InterruptedException;
  }

  @TempDir Path cache;
  private final List<ServerSocket> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private final Diagnostics diagnostics = new Diagnostics();

  @AfterEach
  void stopServers() throws IOException {
    for (ServerSocket server : servers) {
      server.close();
    }
  }

  private String serve(Answer answer) throws IOException {
    ServerSocket server = new ServerSocket(0, 8, InetAddress.ofLiteral("127.0.0.1"));
    servers.add(server);
    Thread.ofPlatform().daemon().start(() -> answerAll(server, answer));
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  private void answerAll(ServerSocket server, Answer answer) {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        BufferedReader in =
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        requests.add(String.join("\n", in.lines().takeWhile(line -> !line.isEmpty()).toList()));
        answer.send(client.getOutputStream());
      } catch (IOException | InterruptedException _) {
        // The client has given up, or the test is over.
      }
    }
  }

  private static Answer reply(int status, long announced, byte[] body) {
    return out -> {
      out.write(
          "HTTP/1.1 %d x\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
              .formatted(status, announced)
              .getBytes(UTF_8));
      out.write(body);
    };
  }

  private static Answer theProgram() throws IOException {
    return reply(200, Files.size(PROGRAM), Files.readAllBytes(PROGRAM));
  }

  private BinaryLocator locator(String... urls) {
    environment.put("DEBUGINFOD_URLS", String.join(" ", urls));
    environment.put("DEBUGINFOD_CACHE_PATH", cache.toString());
    return new BinaryLocator(SymbolPaths.DEFAULT, environment, diagnostics);
  }

  private static boolean finds(BinaryLocator locator, String buildId) {
    return locator.find("/gone/program", buildId) instanceof Lookup.Found;
  }

  private List<String> warnings() {
    return diagnostics.messages().stream().map(Warning::text).toList();
  }

  @Test
  void aFileIsFetchedOnceWithTheUsersHeaders() throws IOException {
    String url = serve(theProgram());
    Path headers = Files.writeString(cache.resolve("headers"), "X-Team: compilers\r\n");
    environment.put("DEBUGINFOD_HEADERS_FILE", headers.toString());

    assertThat(finds(locator(url), ID)).isTrue();
    assertThat(finds(locator(url), ID)).isTrue();
    assertThat(requests)
        .singleElement()
        .asString()
        .contains("/buildid/" + ID + "/executable", "X-Team: compilers");
    assertThat(cache.resolve(ID + "/executable")).hasSameBinaryContentAs(PROGRAM);
    assertThat(finds(locator(), ID))
        .as("with no server named, not even the cache is used")
        .isFalse();
  }

  private static Answer withHeader(String header, int status, byte[] body) {
    return out -> {
      out.write(
          "HTTP/1.1 %d x\r\n%s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
              .formatted(status, header, body.length)
              .getBytes(UTF_8));
      out.write(body);
    };
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 302, 303, 307, 308})
  void credentialsGoToTheirServerAndNotWhereItRedirects(int status) throws IOException {
    String other = serve(theProgram());
    String first = serve(withHeader("Location: " + other + "/moved", status, new byte[0]));

    assertThat(finds(locator(first.replace("http://", "ann:p%40s+s@")), ID)).isTrue();
    assertThat(requests.getFirst()).contains("Authorization: Basic YW5uOnBAcytz");
    assertThat(requests.getLast()).startsWith("GET /moved ").doesNotContain("Authorization");
    assertThat(warnings()).isEmpty();
  }

  @Test
  void noMessageHoldsAPassword() throws IOException {
    String refusing = serve(reply(401, 0, new byte[0])).replace("//", "//ann:secret@");

    assertThat(
            finds(
                locator(refusing, "ftp://ann:secret@127.0.0.1", "http://ann:sec/ret@127.0.0.1"),
                ID))
        .isFalse();
    assertThat(warnings())
        .hasSize(3)
        .noneMatch(text -> text.contains("ann") || text.contains("ret@"));
  }

  @Test
  void aServerCannotRedirectToALocalFile() throws IOException {
    assertThat(
            finds(locator(serve(withHeader("Location: " + PROGRAM.toUri(), 302, new byte[0]))), ID))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rsa:2048", "ec -pkeyopt ec_paramgen_curve:prime256v1"})
  void imaEnforcingTakesOnlySignedFiles(String kind, @TempDir Path keys) throws IOException {
    Path openssl = Tools.require("openssl");
    Run.output(
        keys,
        openssl,
        "req",
        "-x509",
        "-newkey",
        List.of(kind.split(" ", -1)),
        "-nodes",
        "-subj",
        "/CN=test",
        "-keyout",
        "key",
        "-outform",
        "DER",
        "-out",
        "ima.der");
    Run.output(keys, openssl, "dgst", "-sha256", "-sign", "key", "-out", "signature", PROGRAM);
    byte[] signature = Files.readAllBytes(keys.resolve("signature"));
    String header =
        "X-DEBUGINFOD-IMASIGNATURE: 03020400000000%04x%s"
            .formatted(signature.length, HexFormat.of().formatHex(signature));
    environment.put("DEBUGINFOD_IMA_CERT_PATH", "/gone:" + keys);
    byte[] changed = Files.readAllBytes(PROGRAM);
    changed[changed.length / 2] ^= 1;

    assertThat(
            finds(
                locator(
                    "ima:enforcing",
                    serve(withHeader(header, 200, Files.readAllBytes(PROGRAM))),
                    "ima:ignore"),
                ID))
        .isTrue();
    assertThat(warnings()).isEmpty();
    Files.delete(cache.resolve(ID + "/executable"));
    String unsigned = serve(theProgram());
    assertThat(
            finds(locator("ima:enforcing", unsigned, serve(withHeader(header, 200, changed))), ID))
        .isFalse();
    assertThat(cache.resolve(ID + "/executable")).doesNotExist();
    assertThat(warnings()).isNotEmpty().allMatch(text -> text.contains("IMA signature"));
    assertThat(finds(locator("ima:enforcing", "ima:ignore", unsigned), ID)).isTrue();
  }

  @Test
  void aFileThatIsAtHandIsNotAskedFor() throws IOException {
    assertThat(locator(serve(theProgram())).find(PROGRAM.toString(), ID))
        .isInstanceOf(Lookup.Found.class);
    assertThat(requests).isEmpty();
  }

  @Test
  void anotherBuildIsNeitherUsedNorKept() throws IOException {
    assertThat(finds(locator(serve(theProgram())), OTHER_ID)).isFalse();
    assertThat(warnings()).isNotEmpty().allMatch(text -> text.contains("another build"));
    assertThat(cache).isEmptyDirectory();
  }

  @Test
  void theNextServerMakesUpForABrokenOne() throws IOException {
    byte[] half = Arrays.copyOf(Files.readAllBytes(PROGRAM), 5000);
    String absent = serve(_ -> {});
    BinaryLocator locator =
        locator(
            "nonsense",
            absent,
            serve(reply(500, 0, new byte[0])),
            serve(reply(200, 6, "<html>".getBytes(UTF_8))),
            serve(reply(200, Files.size(PROGRAM), half)),
            serve(reply(200, half.length, half)),
            serve(out -> out.write("no HTTP".getBytes(UTF_8))),
            serve(theProgram()));
    servers.getFirst().close();

    assertThat(finds(locator, ID)).isTrue();
    assertThat(warnings()).hasSize(7);
  }

  @Test
  void aServerThatStallsOrTricklesIsWaitedForOnce() throws IOException {
    environment.put("DEBUGINFOD_TIMEOUT", "1");
    Answer trickle =
        out -> {
          out.write("HTTP/1.1 200 OK\r\nEndless: ".getBytes(UTF_8));
          for (int i = 0; i < 100; i++, Thread.sleep(100)) {
            out.write('x');
          }
        };
    BinaryLocator locator = locator(serve(_ -> Thread.sleep(10_000)), serve(trickle));

    assertThat(finds(locator, ID)).isFalse();
    assertThat(finds(locator, OTHER_ID)).isFalse();
    assertThat(requests).hasSize(2);
    assertThat(warnings()).hasSize(2).allMatch(text -> text.contains("DEBUGINFOD_TIMEOUT"));
  }

  @Test
  void aFileOverTheSizeLimitIsNotTaken() throws IOException {
    environment.put("DEBUGINFOD_MAXSIZE", "1000");
    assertThat(finds(locator(serve(theProgram())), ID)).isFalse();
    assertThat(warnings()).singleElement().asString().contains("DEBUGINFOD_MAXSIZE");
  }

  @Test
  void aMissIsRememberedForAsLongAsTheCacheSays() throws IOException {
    String url = serve(reply(404, 0, new byte[0]));
    assertThat(finds(locator(url), ID)).isFalse();
    assertThat(finds(locator(url), ID)).isFalse();
    assertThat(requests).as("the executable and the debug file, once each").hasSize(2);
    assertThat(warnings()).isEmpty();

    Files.writeString(cache.resolve("cache_miss_s"), "0\n");
    assertThat(finds(locator(serve(theProgram())), ID)).isTrue();
  }

  @Test
  void aDamagedCacheEntryIsFetchedAgain() throws IOException {
    Files.writeString(Files.createDirectory(cache.resolve(ID)).resolve("executable"), "rubbish");
    assertThat(finds(locator(serve(theProgram())), ID)).isTrue();
    assertThat(cache.resolve(ID + "/executable")).hasSameBinaryContentAs(PROGRAM);
  }
}
