package io.tablediff.testkit;

import java.util.UUID;

record Account(String user, String password) {
    /** The password is long and random, so that a test can search any output for a leak of it. MySQL replicas take 32 characters at most. */
    static Account generate() {
        return new Account(
                "tablediff",
                "pw" + UUID.randomUUID().toString().replace("-", "").substring(2));
    }

    @Override
    public String toString() {
        return user;
    }
}
