-- How the copy drifted.

-- Replication was down for half a day: new orders never arrived, and status changes were lost.
DELETE FROM orders WHERE id BETWEEN 5201 AND 5224;
UPDATE orders SET status = 'paid' WHERE id BETWEEN 5150 AND 5200 AND status = 'shipped' AND MOD(id, 3) = 0;

-- Test orders were placed against the copy.
INSERT INTO orders
SELECT 90000 + x, 1, 'SKU-1001', 1, 'paid', 'test, please ignore', TIMESTAMP '2024-05-02 10:15:00'
FROM UNNEST(SEQUENCE_ARRAY(1, 4, 1)) AS numbers (x);

-- A load with the wrong character set, an empty text for a NULL, and a stray space.
UPDATE customers SET city = 'Krak?w' WHERE city = 'Kraków' AND id BETWEEN 700 AND 760;
UPDATE customers SET city = '' WHERE id = 1000;
UPDATE customers SET name = name || ' ' WHERE id = 1500;

-- Prices were rounded by hand.
UPDATE products SET price = ROUND(price, 0) WHERE sku IN ('SKU-1007', 'SKU-1120', 'SKU-1288');
