package dev.footfall.internal.symbols.debuginfod;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One URL of {@code DEBUGINFOD_URLS}, read as curl reads it.
 *
 * @param root without credentials, so that it may be shown
 * @param authorization the header's value for the URL's credentials
 * @param mustSign whether its files are used only with a valid IMA signature
 */
record Server(URI root, @Nullable String authorization, boolean mustSign) {
  private static final Set<String> SCHEMES = Set.of("http", "https", "file");
  private static final Pattern PARTS =
      Pattern.compile("(?:([A-Za-z][A-Za-z0-9+.-]*):(?=/)(//)?)?(?:([^/]*)@)?(.*)");

  /** Null if it is no http, https or file URL. With no scheme, it is http. */
  static @Nullable Server parse(String word, boolean mustSign) {
    Matcher parts = PARTS.matcher(word);
    if (!parts.matches()) {
      return null;
    }
    String scheme = Objects.requireNonNullElse(parts.group(1), "http").toLowerCase(Locale.ROOT);
    String rest = parts.group(4).replaceFirst("(/buildid)?/*$", "/");
    try {
      URI root = new URI(scheme + "://" + rest);
      // A password with a bare slash in it leaves its other half here, not to be asked or shown.
      boolean isWellFormed =
          scheme.equals("file")
              || String.valueOf(root.getRawAuthority()).matches("(\\[.*]|[^:]+)(:[0-9]{1,5})?");
      return SCHEMES.contains(scheme) && isWellFormed
          ? new Server(root, basic(parts.group(3)), mustSign)
          : null;
    } catch (URISyntaxException | IllegalArgumentException _) {
      return null;
    }
  }

  /** A word that may be no URL at all, without what may be credentials. */
  static String shown(String word) {
    return word.replaceFirst("^([A-Za-z]+://)?.*@", "$1");
  }

  private static @Nullable String basic(@Nullable String credentials) {
    if (credentials == null) {
      return null;
    }
    String plain = URLDecoder.decode(credentials.replace("+", "%2B"), UTF_8);
    return "Basic "
        + Base64.getEncoder()
            .encodeToString((credentials.contains(":") ? plain : plain + ":").getBytes(UTF_8));
  }

  /** Whether an address that it redirects to is still its own, and may get its credentials. */
  boolean owns(URI address) {
    return root.getScheme().equalsIgnoreCase(address.getScheme())
        && String.valueOf(root.getRawAuthority())
            .equalsIgnoreCase(String.valueOf(address.getRawAuthority()));
  }

  @Override
  public String toString() {
    return shown(root.toString());
  }
}
