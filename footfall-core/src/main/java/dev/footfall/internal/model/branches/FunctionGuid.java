package dev.footfall.internal.model.branches;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** LLVM's number for a function: the first eight bytes of its name's MD5. */
public final class FunctionGuid {
  private static final ThreadLocal<MessageDigest> MD5 =
      ThreadLocal.withInitial(FunctionGuid::newDigest);

  private FunctionGuid() {}

  public static long of(String name) {
    byte[] digest = MD5.get().digest(name.getBytes(UTF_8));
    return ByteBuffer.wrap(digest).order(ByteOrder.LITTLE_ENDIAN).getLong();
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JDK has no MD5", e);
    }
  }
}
