-- The demo's shop. Every value follows from the row's number, so that both databases start out equal.

-- Otherwise text literals are of type CHAR, and are padded to the longest in their array.
SET DATABASE SQL CHARACTER LITERAL FALSE;

CREATE TABLE customers (
    id INT PRIMARY KEY,
    name VARCHAR(60) NOT NULL,
    email VARCHAR(80) NOT NULL UNIQUE,
    city VARCHAR(40),
    joined DATE NOT NULL
);
INSERT INTO customers
SELECT x,
       'Customer ' || x,
       'customer' || x || '@example.com',
       ARRAY['Lisbon', 'Kraków', 'Osaka', 'São Paulo', 'Nairobi', 'Toronto', NULL][MOD(x, 7) + 1],
       DATE '2021-01-04' + (x / 2) DAY
FROM UNNEST(SEQUENCE_ARRAY(1, 2000, 1)) AS numbers (x);

CREATE TABLE products (
    sku VARCHAR(12) PRIMARY KEY,
    name VARCHAR(60) NOT NULL,
    price DECIMAL(10, 2) NOT NULL,
    in_stock BOOLEAN NOT NULL
);
INSERT INTO products
SELECT 'SKU-' || (1000 + x),
       ARRAY['Oak', 'Steel', 'Linen', 'Glass', 'Cork'][MOD(x, 5) + 1] || ' '
           || ARRAY['lamp', 'shelf', 'stool', 'tray', 'vase', 'frame'][MOD(x, 6) + 1],
       4.99 + MOD(x * 37, 120),
       CASE WHEN MOD(x, 11) = 0 THEN FALSE ELSE TRUE END
FROM UNNEST(SEQUENCE_ARRAY(1, 300, 1)) AS numbers (x);

CREATE TABLE orders (
    id BIGINT PRIMARY KEY,
    customer_id INT NOT NULL,
    sku VARCHAR(12) NOT NULL,
    quantity INT NOT NULL,
    status VARCHAR(12) NOT NULL,
    note VARCHAR(200),
    placed_at TIMESTAMP NOT NULL
);
INSERT INTO orders
SELECT x,
       MOD(x * 131, 2000) + 1,
       'SKU-' || (1001 + MOD(x * 17, 300)),
       MOD(x, 4) + 1,
       CASE WHEN MOD(x, 41) = 0 THEN 'cancelled' WHEN x > 7800 THEN 'paid' ELSE 'shipped' END,
       CASE WHEN MOD(x, 9) = 0 THEN 'Leave at the door' END,
       TIMESTAMP '2024-01-01 08:00:00' + (x * 1799) SECOND
FROM UNNEST(SEQUENCE_ARRAY(1, 8000, 1)) AS numbers (x);
