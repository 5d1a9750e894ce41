package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;

/** The frame of the pages that show code. They may run no script and load nothing. */
final class StaticPage {
  private StaticPage() {}

  static void begin(String title, OutputStream out) throws IOException {
    String head =
        """
        <!DOCTYPE html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        """;
    out.write((head + "<title>" + escape(title) + "</title>\n<style>\n").getBytes(UTF_8));
    try (InputStream style =
        Objects.requireNonNull(StaticPage.class.getResourceAsStream("listing.css"))) {
      style.transferTo(out);
    }
    out.write("</style>\n<body>\n".getBytes(UTF_8));
  }

  static void end(OutputStream out) throws IOException {
    out.write("</body>\n</html>\n".getBytes(UTF_8));
  }

  static String escape(String text) {
    return Text.printable(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
