import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

export const RAW_SHOP = withDefaults({ writer: "stream", key: "id", owner: PEOPLE.heron }, [
  {
    name: "raw_shop.customers",
    description: "Everyone with an account, including guests who checked out once.",
    rows: 2_400_000,
    popularity: 1,
    columns: `
      id INT64! -- Identifies the customer.
      email STRING @contact -- Address used to sign in and for receipts.
      first_name STRING @identity -- Given name.
      last_name STRING @identity -- Family name.
      phone STRING @contact -- Mobile number for delivery updates.
      date_of_birth DATE -- Optional; used for the birthday voucher.
      country STRING -- ISO 3166 code of the billing country.
      accepts_marketing BOOL -- Whether the customer has agreed to newsletters.
      signup_channel STRING -- How the customer first found the shop.
      created_at TIMESTAMP -- When the account was opened.
      _deleted BOOL -- The row was deleted in the shop's database.`,
  },
  {
    name: "raw_shop.addresses",
    description: "Delivery and billing addresses.",
    rows: 3_100_000,
    references: { customer_id: "raw_shop.customers" },
    columns: `
      id INT64! -- Identifies the address.
      customer_id INT64 -- Whose address it is.
      street STRING @contact -- Street and house number.
      postal_code STRING @contact -- ZIP or postal code.
      city STRING -- Town or city.
      region STRING -- State or province.
      country STRING -- ISO 3166 code.
      _deleted BOOL`,
  },
  {
    name: "raw_shop.orders",
    description: "Orders as the shop stores them, test orders included. For reporting use core.fct_orders.",
    rows: 41_000_000,
    partitionBy: "created_at",
    popularity: 2,
    references: { customer_id: "raw_shop.customers", address_id: "raw_shop.addresses" },
    columns: `
      id INT64! -- Identifies the order.
      customer_id INT64 -- Who placed the order.
      address_id INT64 -- Where it is delivered.
      subscription_id STRING -- Set when a subscription created the order.
      status STRING -- One of placed, paid, shipped, delivered, cancelled.
      channel STRING -- One of web, ios, android, subscription.
      currency STRING -- ISO 4217 code.
      subtotal_cents INT64 -- Price of the goods before discounts.
      discount_cents INT64 -- Taken off by a voucher.
      shipping_cents INT64 -- Charged for delivery.
      tax_cents INT64 -- Sales tax or VAT.
      discount_code STRING -- The voucher that was used.
      is_test BOOL -- Placed by staff or by monitoring.
      created_at TIMESTAMP -- When checkout was completed.
      _deleted BOOL`,
  },
  {
    name: "raw_shop.categories",
    description: "The shop's product categories.",
    rows: 38,
    columns: `
      id INT64! -- Identifies the category.
      name STRING -- As shown in the shop's menu.
      department STRING -- One of coffee, equipment, gifts.`,
  },
  {
    name: "raw_shop.products",
    description: "Coffees, brewing equipment and gifts, on sale or retired.",
    rows: 1_850,
    references: { category_id: "raw_shop.categories" },
    columns: `
      id INT64! -- Identifies the product.
      category_id INT64 -- Where the shop lists it.
      sku STRING -- Stock-keeping unit, as printed on the bag.
      name STRING -- As shown in the shop.
      origin_country STRING -- Where the beans were grown.
      roast_level STRING -- One of light, medium, dark; empty for equipment.
      tasting_notes STRING[] -- Flavours named on the label.
      weight_grams INT64 -- Net weight.
      price_cents INT64 -- Current list price.
      cost_cents INT64 -- Cost of one unit, packaging included.
      is_active BOOL -- Whether it is on sale.`,
  },
  {
    name: "raw_shop.order_items",
    description: "One row for each product in an order.",
    rows: 97_000_000,
    clusterBy: ["order_id"],
    references: { order_id: "raw_shop.orders", product_id: "raw_shop.products" },
    columns: `
      id INT64! -- Identifies the order line.
      order_id INT64 -- The order that it belongs to.
      product_id INT64 -- What was bought.
      quantity INT64 -- Units bought.
      unit_price_cents INT64 -- Price of one unit at the time.
      grind STRING -- One of whole bean, filter, espresso.
      _deleted BOOL`,
  },
  {
    name: "raw_shop.payments",
    description: "Attempts to pay for an order, successful or not.",
    rows: 44_000_000,
    partitionBy: "created_at",
    references: { order_id: "raw_shop.orders" },
    columns: `
      id INT64! -- Identifies the attempt.
      order_id INT64 -- The order being paid.
      method STRING -- One of card, wallet, gift card, invoice.
      status STRING -- One of captured, declined, pending.
      amount_cents INT64 -- Amount asked for.
      fee_cents INT64 -- Kept by the payment provider.
      card_last_four STRING @financial -- Last digits of the card.
      decline_reason STRING -- As given by the bank.
      created_at TIMESTAMP -- When the attempt was made.`,
  },
  {
    name: "raw_shop.refunds",
    description: "Money returned to customers.",
    rows: 760_000,
    references: { order_id: "raw_shop.orders" },
    columns: `
      id INT64! -- Identifies the refund.
      order_id INT64 -- The order refunded, wholly or in part.
      amount_cents INT64 -- Amount returned.
      reason STRING -- One of damaged, late, wrong item, taste, other.
      created_at TIMESTAMP -- When it was approved.`,
  },
  {
    name: "raw_shop.reviews",
    description: "Star ratings and comments on products.",
    rows: 910_000,
    columns: `
      id INT64! -- Identifies the review.
      product_id INT64 -- The product reviewed.
      customer_id INT64 -- Who wrote it.
      rating INT64 -- From 1 to 5 stars.
      body STRING -- The customer's own words.
      created_at TIMESTAMP -- When it was posted.`,
  },
  {
    name: "raw_shop.gift_cards",
    rows: 210_000,
    popularity: 1,
    columns: `
      id INT64!
      purchaser_id INT64
      recipient_email STRING
      initial_value_cents INT64
      balance_cents INT64
      expires_on DATE`,
  },
  {
    name: "raw_shop.carts",
    rows: 380_000_000,
    popularity: 2,
    columns: `
      id INT64!
      customer_id INT64
      state STRING
      contents JSON
      updated_at TIMESTAMP`,
  },
  {
    name: "raw_shop.wishlists",
    rows: 1_300_000,
    until: "2025-04-22",
    columns: `
      id INT64!
      customer_id INT64
      product_id INT64
      added_at TIMESTAMP`,
  },
  {
    name: "raw_shop.schema_migrations",
    rows: 640,
    owner: undefined,
    columns: `
      id INT64!
      version STRING
      applied_at TIMESTAMP`,
  },
]);

export const RAW_BILLING = withDefaults({ writer: "load", every: "day", owner: PEOPLE.heron }, [
  {
    name: "raw_billing.plans",
    description: "The subscription plans on offer.",
    every: "month",
    rows: 24,
    columns: `
      id STRING! -- Identifies the plan.
      name STRING -- As shown to customers.
      interval_weeks INT64 -- Weeks between deliveries.
      price_cents INT64 -- Charged for each delivery.`,
  },
  {
    name: "raw_billing.subscriptions",
    description: "Coffee subscriptions in their current state.",
    rows: 620_000,
    columns: `
      id STRING! -- Identifies the subscription.
      customer_id INT64 -- The subscriber.
      plan_id STRING -- The current plan.
      status STRING -- One of trialing, active, paused, cancelled.
      started_at TIMESTAMP -- When the first delivery was ordered.
      cancelled_at TIMESTAMP -- Empty while it runs.
      cancel_reason STRING -- Chosen by the customer when cancelling.
      _loaded_at TIMESTAMP`,
  },
  {
    name: "raw_billing.invoices",
    description: "One invoice for each subscription delivery.",
    rows: 14_000_000,
    partitionBy: "issued_at",
    columns: `
      id STRING! -- Identifies the invoice.
      subscription_id STRING -- The subscription billed.
      status STRING -- One of open, paid, void, uncollectible.
      total_cents INT64 -- Amount due, with tax.
      issued_at TIMESTAMP -- When it was sent.
      paid_at TIMESTAMP -- Empty until it is paid.
      _loaded_at TIMESTAMP`,
  },
  {
    name: "raw_billing.disputes",
    description: "Chargebacks raised by card holders.",
    every: "week",
    rows: 8_200,
    popularity: 1,
    columns: `
      id STRING!
      payment_id INT64
      amount_cents INT64
      outcome STRING -- One of won, lost, open.
      opened_at TIMESTAMP`,
  },
]);
