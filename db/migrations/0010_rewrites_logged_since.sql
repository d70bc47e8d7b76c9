-- The days that are stored so far do not show which queries BigQuery answered from a materialized view.
INSERT INTO `change_cursors` (`consumer`, `position`)
SELECT 'usage: rewrites logged since', `to` FROM `usage_coverage` WHERE `log` = 'jobs' ORDER BY `to` DESC LIMIT 1;
